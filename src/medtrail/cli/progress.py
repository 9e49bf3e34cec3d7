"""Show on standard error how far a long job has come."""

import sys
import time
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TypeVar

Item = TypeVar("Item")

_QUIET_SECONDS = 1.0  # a short job shows nothing, and does not load tqdm
_LOG_SECONDS = 15.0


def with_progress(items: Iterable[Item], unit: str = "notes", done: int = 0) -> Iterator[Item]:
    """Pass items through and count them, from `done`: in place on a terminal, and a line at a time in a log."""
    items, started = iter(items), time.monotonic()
    for item in items:
        if time.monotonic() - started > _QUIET_SECONDS:
            break
        done += 1
        yield item
    else:
        return
    items = chain([item], items)
    if sys.stderr.isatty():
        from tqdm import tqdm

        yield from tqdm(items, initial=done, unit=f" {unit}", leave=False, smoothing=0.05)
        return
    due = 0.0
    for count, item in enumerate(items, done):
        if (elapsed := time.monotonic() - started) > due:
            print(f"medtrail: {count:,} {unit} after {elapsed:,.0f} s", file=sys.stderr, flush=True)
            due = elapsed + _LOG_SECONDS
        yield item
