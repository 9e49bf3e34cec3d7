"""Extract from a stream of notes, on all cores."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing
from functools import cache
from itertools import chain

from medtrail.errors import MedtrailError
from medtrail.extraction.batch import Outcome, Packed, attempt, batches, unpack
from medtrail.extraction.extractor import Extractor
from medtrail.extraction.pool import Pool
from medtrail.records import Mention, Note

ALONE_SECONDS = 0.3  # a job shorter than this starts no worker
_BATCHES_A_WORKER = 4  # in flight: enough that one slow batch leaves no worker idle


def extract_notes(
    extractor: Extractor,
    notes: Iterable[Note],
    workers: int | None = None,
    on_failure: Callable[[Note, str], None] | None = None,
) -> Generator[tuple[Note, list[Mention]], None, None]:
    """Yield each note with its mentions, in input order, reading only a little ahead.

    `workers` is by default the number of cores that this process may use. A note on which the extractor fails
    goes to `on_failure` with the cause, and is not yielded; with no `on_failure` it raises `MedtrailError`.
    """
    if workers is not None and workers < 1:
        raise MedtrailError(f"workers must be 1 or more, not {workers}")
    with closing(_outcomes(extractor, iter(notes), workers)) as outcomes:
        for note, outcome in outcomes:
            if not isinstance(outcome, str):
                yield note, outcome
            elif on_failure:
                on_failure(note, outcome)
            else:
                raise MedtrailError(f"note {note.note_id!r}: {outcome}")


@cache
def usable_cores() -> int:
    """Return the number of cores within this process's affinity and its container's CPU limit."""
    from loky import cpu_count

    return int(cpu_count())


def _outcomes(
    extractor: Extractor, notes: Iterator[Note], workers: int | None
) -> Generator[tuple[Note, Outcome], None, None]:
    """Work in this process until the job proves long and workers have loaded, so that nobody waits for them."""
    spent = 0.0
    for note in notes:
        if spent >= ALONE_SECONDS and (size := workers or usable_cores()) > 1:
            with closing(Pool(extractor, size)) as pool:
                yield from _shared(extractor, chain([note], notes), pool, size * _BATCHES_A_WORKER)
            return
        started = time.perf_counter()
        outcome = attempt(extractor, note)
        spent += time.perf_counter() - started
        yield note, outcome


def _shared(extractor: Extractor, notes: Iterator[Note], pool: Pool, limit: int) -> Iterator[tuple[Note, Outcome]]:
    while not pool.is_ready() and (note := next(notes, None)):
        yield note, attempt(extractor, note)
    pending: deque[tuple[list[Note], Future[list[Packed]]]] = deque()

    def oldest() -> Iterator[tuple[Note, Outcome]]:
        batch, future = pending.popleft()
        return zip(batch, map(unpack, future.result()), strict=True)

    for batch in batches(notes):
        pending.append((batch, pool.submit(batch)))
        while pending and (len(pending) >= limit or pending[0][1].done()):
            yield from oldest()
    while pending:
        yield from oldest()
