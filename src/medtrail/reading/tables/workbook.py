"""Excel workbooks."""

import re
import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.utils.escape import unescape

from medtrail.errors import MedtrailError
from medtrail.reading.files import WHOLE_FILE_LIMIT, unpacked_size
from medtrail.reading.tables.rows import HEADER_SEARCH, Row, Table, cell_text, column_key, column_names, find_header

_ZERO_PADDED = re.compile("00+")


def read_workbook(path: Path, expect: Collection[str], needs: Collection[str]) -> Table:
    """Return the sheet with the best header, continued by any other sheets that have the same columns."""
    with _open(path) as book:
        heads = {title: list(islice(book.rows(title), HEADER_SEARCH)) for title in book.titles}
    found = {title: find_header(head, expect) for title, head in heads.items()}
    headers = {title: column_names(heads[title][header.row]) for title, header in found.items() if header.width}
    needed = {column_key(name) for name in needs}
    fitting = [title for title, names in headers.items() if needed.intersection(map(column_key, names))]
    if (best := max(fitting or headers, key=lambda title: found[title].quality, default=None)) is None:
        return Table(str(path), (), lambda _: iter(()))
    columns = headers[best]
    column_of = {column_key(column): column for column in columns}
    titles = [title for title, names in headers.items() if set(map(column_key, names)) == column_of.keys()]

    def scan(_: Collection[str]) -> Iterator[Row]:
        with _open(path) as book:
            for title in titles:
                names = columns if title == best else [column_of[column_key(name)] for name in headers[title]]
                for number, cells in islice(enumerate(book.rows(title), 1), found[title].row + 1, None):
                    if any(map(cell_text, cells)) and tuple(cells) != headers[title]:
                        values = dict.fromkeys(columns) | dict(zip(names, cells, strict=False))
                        yield Row(values, f"{path}, sheet {title}, row", number)

    unread = ", ".join(title for title in fitting if title not in titles)
    warning = unread and f"sheet {best} was read, but not {unread}, whose columns differ; save each in its own file"
    return Table(str(path), columns, scan, has_known_header=found[best].known > 0, warning=warning)


class _Book:
    """A workbook's cells as they show."""

    def __init__(self, load: Callable[[bool], Any]) -> None:
        self._load = cache(load)
        self.titles = [sheet.title for sheet in self._load(True).worksheets]

    def rows(self, title: str) -> Iterator[list[Any]]:
        """Yield a sheet's rows. Text that begins with `=` or `-` is often stored as a formula with no result."""
        as_typed = enumerate(self._cells(title, results=False))  # opened only if a cell needs it
        for index, cells in enumerate(self._cells(title, results=True)):
            if any(map(_lacks_result, cells)):
                typed = next(row for number, row in as_typed if number == index)
                cells = [other if _lacks_result(cell) else cell for cell, other in zip(cells, typed, strict=True)]
            yield list(map(_value, cells))

    def _cells(self, title: str, *, results: bool) -> Iterator[Any]:
        sheet = self._load(results)[title]
        sheet.reset_dimensions()  # some programs declare a wrong size, which would cut the table short
        yield from sheet.iter_rows()


@contextmanager
def _open(path: Path) -> Iterator[_Book]:
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles, and they may quote a cell
    with path.open("rb") as file, path.open("rb") as second_file:

        def load(results: bool) -> Any:
            stream = file if results else second_file
            return openpyxl.load_workbook(stream, read_only=True, data_only=results, keep_links=False)

        try:
            if unpacked_size(file) > WHOLE_FILE_LIMIT:
                raise MedtrailError(f"{path}: unpacks to more than the limit of {WHOLE_FILE_LIMIT:,} bytes")
            yield _Book(load)
        except MedtrailError:
            raise
        except Exception:  # openpyxl lets the errors of zip, XML and its own look-ups through
            raise MedtrailError(f"{path}: not an xlsx workbook, or a damaged or password-protected one") from None


def _lacks_result(cell: Any) -> bool:
    return cell is not EMPTY_CELL and (cell.value == "#NAME?" or (cell.value is None and cell.data_type == "n"))


def _value(cell: Any) -> Any:
    """Return what the cell shows: 7 in the format `000` is `007`."""
    value = cell.value
    if isinstance(value, str):
        return unescape(value)
    if type(value) is int and _ZERO_PADDED.fullmatch(cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return value
