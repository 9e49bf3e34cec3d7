"""CSV and TSV files."""

import csv
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from medtrail.reading.files import ROW_LIMIT, read_lines
from medtrail.reading.tables.rows import HEADER_SEARCH, Header, Row, Table, column_key, column_names, find_header

# The unit separator comes first so that a table of one column is split nowhere.
_SEPARATORS = "\x1f,\t;|"
_CELL_END = re.compile(f"[\n{_SEPARATORS}]")
_LONGEST_NAME = 300  # characters, with any padding
_HEADER_WIDTH = 20_000  # characters of a line that are searched for column names
_DECORATION = re.compile(r"[\s-]*|\(\d+ rows?(?: affected)?\)|Completion time: \S+|```\w*")  # from SQL clients
_BAD_QUOTE = "a quotation mark is not closed, or not doubled inside a quoted field"
_RUNS_TO = "; the row seems to run to line "


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quoted: bool = True
    padded: bool = False  # a space follows each separator
    escape: str | None = None

    def split(self, lines: Iterable[str], *, strict: bool = True) -> Iterator[list[str]]:
        return csv.reader(
            lines,
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.padded,
            escapechar=self.escape,
            strict=strict,
        )


class _Lines:
    """Lines that can be read again from the start of the current record."""

    def __init__(self, lines: Iterator[str], number: int) -> None:
        self.number = number  # of the current record's first line
        self._lines = lines
        self._taken: list[str] = []
        self._returned: deque[str] = deque()

    def __iter__(self) -> Iterator[str]:
        while line := self._returned.popleft() if self._returned else next(self._lines, ""):
            self._taken.append(line)
            yield line

    def rewind(self) -> None:
        self._returned.extendleft(reversed(self._taken))
        self._taken.clear()

    def accept(self) -> None:
        self.number += len(self._taken)
        self._taken.clear()


def read_delimited(path: Path, encoding: str, expect: Collection[str], quoted: bool) -> Table:
    """Find the separator and the header, and return the table below it."""
    csv.field_size_limit(max(ROW_LIMIT, csv.field_size_limit()))
    head = [line[:_HEADER_WIDTH] for line in islice(read_lines(path, encoding), HEADER_SEARCH)]
    dialect, header = _find_dialect(head, expect, quoted)
    lines = _Lines(iter(head[header.row :]), header.row)
    columns = column_names(next(dialect.split(lines, strict=False), []))
    lines.accept()

    def scan(_: Collection[str]) -> Iterator[Row]:
        body = _Lines(islice(read_lines(path, encoding), lines.number, None), lines.number + 1)
        return _rows(body, dialect, columns, f"{path}, line")

    return Table(str(path), columns, scan, has_known_header=header.known > 0)


def has_cell_named(text: str, names: Collection[str]) -> bool:
    """Tell whether one of a text's first lines has a cell with one of these names, under any separator."""
    cells = _CELL_END.split("\n".join(text.splitlines()[:HEADER_SEARCH]))
    return not set(map(column_key, names)).isdisjoint(column_key(cell) for cell in cells if len(cell) < _LONGEST_NAME)


def _find_dialect(head: list[str], expect: Collection[str], quoted: bool) -> tuple[_Dialect, Header]:
    """Return the dialect that gives the best header, and that header, with the index of its line."""

    def header(separator: str) -> Header:
        dialect = _Dialect(separator, quoted, padded=True)
        records = _Lines(iter(head), 0)
        rows, starts = [], []
        for cells in dialect.split(records, strict=False):
            rows.append([] if "".join(cells).lower().startswith("sep=") else cells)
            starts.append(records.number)
            records.accept()
        found = find_header(rows, expect)
        return found._replace(row=starts[found.row] if starts else 0)

    separator, best = max(((mark, header(mark)) for mark in _SEPARATORS), key=lambda pair: pair[1].quality)
    line = head[best.row].rstrip() if head else ""
    # Spaces at the start of a note count in its offsets, so they are skipped only if the header has them too.
    padded = 0 < line.count(separator) == line.count(f"{separator} ")
    return _Dialect(separator, quoted, padded), best


def _rows(lines: _Lines, dialect: _Dialect, columns: tuple[str, ...], source: str) -> Iterator[Row]:
    """Yield the rows. The short lines after a damaged row are the rest of its text, and no rows of their own."""
    width, header, damaged = len(columns), list(columns), None
    for number, cells, fault in _records(lines, dialect, width):
        if cells == header or all(map(_DECORATION.fullmatch, cells)):  # files that were joined repeat their header
            continue
        if damaged and len(cells) < width:
            damaged.fault = f"{damaged.fault.partition(_RUNS_TO)[0]}{_RUNS_TO}{number}"
            continue
        if damaged:
            yield damaged
        row = Row(dict(zip(columns, cells, strict=False)), source, number, fault)
        if not (damaged := row if fault else None):
            yield row
    if damaged:
        yield damaged


def _records(lines: _Lines, dialect: _Dialect, width: int) -> Iterator[tuple[int, list[str], str]]:
    """Yield each record's line number, its cells, and what is wrong with it."""
    records = dialect.split(lines)
    while True:
        try:
            cells, fault = next(records), ""
        except StopIteration:
            return
        except csv.Error:
            cells, fault = _read_again(lines, dialect, width)
            records = dialect.split(lines)
        if len(cells) > width and "".join(cells[width:]).strip():
            fault = fault or f"{len(cells)} fields under a header of {width}; is a separator in the text not quoted?"
        yield lines.number, cells, fault
        lines.accept()


def _read_again(lines: _Lines, dialect: _Dialect, width: int) -> tuple[list[str], str]:
    """Read a record that breaks the rules of quoting as Spark writes one (`\\"`), or else as one unquoted line."""
    lines.rewind()
    try:
        if len(cells := next(replace(dialect, escape="\\").split(lines))) == width:
            return cells, ""
    except csv.Error:
        pass
    lines.rewind()
    cells = next(replace(dialect, quoted=False).split(lines))
    whole = len(cells) == width and all(cell.count('"') % 2 == 0 for cell in cells)
    return cells, "" if whole else _BAD_QUOTE
