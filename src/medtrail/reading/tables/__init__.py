"""Read any table as people save it: CSV, TSV, JSON Lines or JSON (each also gzipped), Parquet and xlsx."""

import re
from collections.abc import Collection
from pathlib import Path

from medtrail.errors import MedtrailError
from medtrail.reading.files import OLD_OFFICE_MAGIC, ZIP_MAGIC, file_encoding, open_bytes, read_lines, suffix_of
from medtrail.reading.tables.delimited import has_cell_named, read_delimited
from medtrail.reading.tables.json_records import read_json
from medtrail.reading.tables.rows import Row, Table, table_of

__all__ = ["JSON_SUFFIXES", "TABLE_SUFFIXES", "Row", "Table", "may_be_table", "read_table", "table_of"]

JSON_SUFFIXES = frozenset({".jsonl", ".ndjson", ".json"})
_PARQUET_SUFFIXES = frozenset({".parquet", ".pq"})
_WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm"})
TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".tab", ".psv"}) | JSON_SUFFIXES | _PARQUET_SUFFIXES | _WORKBOOK_SUFFIXES

_PARQUET_MAGIC = b"PAR1"
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*(?:"|$)|\s*\[\s*$')
_GLANCE = 1 << 16  # bytes


def read_table(
    path: str | Path,
    *,
    expect: Collection[str] = (),
    needs: Collection[str] = (),
    encoding: str | None = None,
    quoted: bool = True,
) -> Table:
    """Open a table. Its rows are streamed, with their values as given, each time it is iterated.

    `expect` holds column names that may occur; they help to find the header below a title, and the right sheet.
    A sheet with one of the columns in `needs` goes before all others.
    `quoted=False` takes quotation marks as ordinary characters, as in Athena's files.
    """
    path = Path(path)
    if not path.is_file():
        raise MedtrailError(f"{path}: {'a table must be a file' if path.exists() else 'no such file'}")
    with open_bytes(path) as file:
        magic = file.read(4)
    suffix = suffix_of(path)
    if magic == OLD_OFFICE_MAGIC:
        raise MedtrailError(f"{path}: an old or password-protected Excel file; save it as plain xlsx or CSV")
    if magic == _PARQUET_MAGIC or suffix in _PARQUET_SUFFIXES:
        from medtrail.reading.tables.parquet import read_parquet

        return read_parquet(path)
    if magic == ZIP_MAGIC or suffix in _WORKBOOK_SUFFIXES:
        from medtrail.reading.tables.workbook import read_workbook

        return read_workbook(path, expect, needs)
    encoding = encoding or file_encoding(path)
    if suffix in JSON_SUFFIXES or _JSON_START.match(next(filter(str.strip, read_lines(path, encoding)), "")):
        return read_json(path, encoding)
    return read_delimited(path, encoding, expect, quoted)


def may_be_table(path: Path, needs: Collection[str]) -> bool:
    """Tell at a glance, which is far quicker than opening it, whether a file may be a table with such a column."""
    with open_bytes(path) as file:
        data = file.read(_GLANCE)
    head = data.decode("ascii", "ignore").replace("\0", "")  # a header's ASCII letters show in any encoding
    named = [name.encode("ascii", "ignore").decode() for name in needs]
    return data.startswith((_PARQUET_MAGIC, ZIP_MAGIC)) or bool(_JSON_START.match(head)) or has_cell_named(head, named)
