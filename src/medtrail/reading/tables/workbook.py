"""Excel workbooks."""

import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from medtrail.errors import MedtrailError
from medtrail.reading.files import WHOLE_FILE_LIMIT, unpacked_size
from medtrail.reading.tables.rows import HEADER_SEARCH, Row, Table, cell_text, column_names, find_header

_ZERO_PADDED = re.compile("00+")


def read_workbook(path: Path, expect: Collection[str]) -> Table:
    """Return the sheet with the best header, continued by any later sheets that have the same columns."""
    with _open(path) as book:
        heads = {sheet.title: list(islice(_cells(sheet), HEADER_SEARCH)) for sheet in book.worksheets}
    found = {title: find_header(head, expect) for title, head in heads.items()}
    headers = {title: column_names(heads[title][index]) for title, ((_, width), index) in found.items() if width}
    columns = headers[max(headers, key=lambda title: found[title][0])] if headers else ()

    def scan(_: Collection[str]) -> Iterator[Row]:
        with _open(path) as book:
            for title in (title for title, header in headers.items() if set(header) == set(columns)):
                source = f"{path}, sheet {title}, row"
                for number, cells in islice(enumerate(_cells(book[title]), 1), found[title][1] + 1, None):
                    if any(map(cell_text, cells)):
                        padded = cells + [None] * (len(columns) - len(cells))
                        yield Row(dict(zip(headers[title], padded, strict=False)), source, number)

    return Table(str(path), columns, scan)


@contextmanager
def _open(path: Path) -> Iterator[Any]:
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles, and they may quote a cell
    with path.open("rb") as file:
        try:
            if unpacked_size(file) > WHOLE_FILE_LIMIT:
                raise MedtrailError(f"{path}: unpacks to more than the limit of {WHOLE_FILE_LIMIT:,} bytes")
            yield openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        except MedtrailError:
            raise
        except Exception:  # openpyxl lets the errors of zip, XML and its own look-ups through
            raise MedtrailError(f"{path}: not an xlsx workbook, or a damaged or password-protected one") from None


def _cells(sheet: Any) -> Iterator[list[Any]]:
    sheet.reset_dimensions()  # some programs declare a wrong size, which would cut the table short
    for row in sheet.iter_rows():
        yield [_value(cell) for cell in row]


def _value(cell: Any) -> Any:
    """Return what the cell shows: 7 in the format `000` is `007`."""
    value = cell.value
    if isinstance(value, str):
        return unescape(value)
    if type(value) is int and _ZERO_PADDED.fullmatch(cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return value
