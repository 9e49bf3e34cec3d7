"""Print rows as a table for people to read."""

import re
import shutil
import sys
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any, TextIO

from medtrail.writing.columns import Row

_MEASURED = 50  # the rows that set the columns' widths; later ones are printed as they come
_WIDEST = 48
_NARROWEST_LAST = 24
_GAP = "  "
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Return text on one line, without the characters by which it could command a terminal."""
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", " ".join(text.split()))


def shortened(text: str, width: int) -> str:
    """Return text cut to a width, with dots to show the cut."""
    return text if len(text) <= width else text[: width - 3] + "..."


def print_table(
    names: Iterable[str], rows: Iterable[Row], file: TextIO | None = None, *, last_is_optional: bool = False
) -> int:
    """Print rows under a header, and return their number.

    Only the last column is ever cut, to fit a terminal. An optional one is left out where too little would show.
    """
    file, header = file or sys.stdout, list(names)
    lines = ([_shown(value) for value in row] for row in rows)
    first = list(islice(lines, _MEASURED))
    widths = [min(max(map(len, cells)), _WIDEST) for cells in zip(header, *first, strict=True)]
    room = shutil.get_terminal_size().columns if file.isatty() else sys.maxsize
    if last_is_optional and sum(width + len(_GAP) for width in widths[:-1]) + _NARROWEST_LAST > room:
        widths.pop()
    encoding = file.encoding or "utf-8"
    count = -2
    for cells in chain([header, ["-" * width for width in widths]], first, lines):
        file.write(_line(cells[: len(widths)], widths, room).encode(encoding, "replace").decode(encoding) + "\n")
        count += 1
    return count


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else printable(str(value))


def _line(cells: Sequence[str], widths: Sequence[int], room: int) -> str:
    lead = "".join(cell.ljust(width) + _GAP for cell, width in zip(cells[:-1], widths, strict=False))
    return (lead + shortened(cells[-1], max(room - len(lead), _NARROWEST_LAST))).rstrip()
