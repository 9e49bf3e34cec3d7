"""A table's rows and columns, whatever holds them."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import islice
from numbers import Number
from typing import Any, NamedTuple

from medtrail.errors import MedtrailError

HEADER_SEARCH = 30  # rows that may stand above a header

_NULLS = frozenset({"NULL", "null", r"\N"})
_NOT_IN_KEY = re.compile(r"[\W_]+")
_PLAIN_NAME = re.compile(r"[A-Za-z_][\w.-]{0,39}")
_SHORT_NAME = re.compile(r"(?=.{1,40}\Z)\S+(?: \S+){0,3}")
_NAMES_SHOWN = 20


@dataclass(slots=True)
class Row:
    """One row: its values by column, where it stands, and why it is damaged if it is."""

    values: Mapping[str, Any]
    source: str
    number: int
    fault: str = ""

    @property
    def place(self) -> str:
        """The row's place for a message, such as `notes.csv, line 7`."""
        return f"{self.source} {self.number}"

    def get(self, column: str | None) -> Any:
        """Return a value as given, or None if the row or the table lacks the column."""
        return None if column is None else self.values.get(column)

    def text(self, column: str | None) -> str:
        """Return a value as trimmed text, empty where it is missing."""
        return cell_text(self.get(column))


@dataclass(frozen=True)
class Table:
    """Rows under named columns, which can be gone through more than once.

    `scan(columns)` yields every row, damaged ones too, with at least those columns. Iterating yields whole rows, and
    stops with an error at a damaged one.
    """

    name: str
    columns: tuple[str, ...]
    scan: Callable[[Collection[str]], Iterator[Row]]
    open_ended: bool = False  # later rows may have more columns, as in JSON Lines
    has_known_header: bool = False  # so the first row is surely no note
    warning: str = ""

    def __iter__(self) -> Iterator[Row]:
        for row in self.scan(self.columns):
            if row.fault:
                raise MedtrailError(f"{row.place}: {row.fault}")
            yield row

    def find_columns(self, *names: str) -> list[str]:
        """Return the columns with these names in the order of `names`, whatever their case and punctuation."""
        exact_first = sorted(self.columns, key=lambda column: column not in names)
        keyed = [(column_key(column), column) for column in exact_first]
        return list(dict.fromkeys(column for name in map(column_key, names) for key, column in keyed if key == name))

    def find_column(self, *names: str) -> str | None:
        """Return the column with the first of these names that the table has."""
        return next(iter(self.find_columns(*names)), None)

    def require_column(self, *names: str, option: str = "") -> str:
        """Like `find_column`, but fail with a message, which points to `option` if one can name the column."""
        if (column := self.find_column(*names)) is None:
            raise self.missing_column(names[0], option)
        return column

    def missing_column(self, name: str, option: str = "") -> MedtrailError:
        """Return the error for a column that is not there."""
        if not self.columns:
            return MedtrailError(f"{self.name}: it is empty, so it has no {name} column")
        # The first row of a table with no header is note text, which no message may quote.
        plain = list(filter((_SHORT_NAME if self.has_known_header else _PLAIN_NAME).fullmatch, self.columns))
        shown = ", ".join(plain[:_NAMES_SHOWN])
        found = f" among {shown}" if len(plain) == len(self.columns) else f" in its header of {len(self.columns)}"
        return MedtrailError(f"{self.name}: no {name} column{found}" + (f"; name it with {option}" if option else ""))


def table_of(rows: Iterable[Mapping[str, Any]], columns: Iterable[str], name: str = "the frame") -> Table:
    """Wrap rows in memory. Give a collection, not an iterator, if a date column's order has to be worked out."""
    source = f"{name}, row"
    return Table(name, tuple(columns), lambda _: (Row(row, source, n) for n, row in enumerate(rows, 1)))


def column_key(name: str) -> str:
    """Reduce `Note ID`, `NOTE_ID` and `noteId` to one form."""
    return _NOT_IN_KEY.sub("", name).casefold() or name


def is_missing(value: Any) -> bool:
    """Tell None, and the NaN, NaT and NA of data frames, from a value."""
    if isinstance(value, date | Number):
        return bool(value != value)
    return value is None or type(value).__name__ == "NAType"


def cell_text(value: Any) -> str:
    """Return a cell as trimmed text. A whole number that was stored as a float loses its `.0`."""
    if isinstance(value, str):
        return "" if (text := value.strip()) in _NULLS else text
    if is_missing(value):
        return ""
    if isinstance(value, float | Decimal) and abs(float(value)) < 1e38 and value == int(value):
        return str(int(value))
    return value.decode("utf-8", "replace").strip() if isinstance(value, bytes) else str(value)


class Header(NamedTuple):
    """The index of a header's row, and how many of its cells are expected names, and filled."""

    row: int = 0
    known: int = 0
    width: int = 0

    @property
    def quality(self) -> tuple[int, int]:
        """A key by which the better of two headers is the greater."""
        return self.known, self.width


def find_header(rows: Iterable[Sequence[Any]], expect: Collection[str]) -> Header:
    """Find the header among a table's first rows, below any title.

    It is the first row with the most expected names or, if none has any, with the most filled cells.
    """
    keys = {column_key(name) for name in expect}
    filled = [[text for cell in row if (text := cell_text(cell))] for row in islice(rows, HEADER_SEARCH)]
    known = [len(keys.intersection(column_key(text[:80]) for text in row)) for row in filled]
    widths = [len(row) for row in filled]
    if not any(widths):
        return Header()
    if any(known):
        index = known.index(max(known))
    else:
        usual = max(set(widths) - {0}, key=lambda width: (widths.count(width), width))
        index = next(index for index, width in enumerate(widths) if width >= usual)
    return Header(index, known[index], widths[index])


def column_names(header: Iterable[Any]) -> tuple[str, ...]:
    """Give every column a name of its own; of two with the same name, the first keeps it."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell_text(cell)
        names[name if name and name not in names else f"{name or 'column'}.{number}"] = None
    return tuple(names)
