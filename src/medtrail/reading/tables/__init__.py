"""Read any table as people save it: CSV, TSV, JSON Lines or JSON (each also gzipped), Parquet and xlsx."""

import re
from collections.abc import Collection
from pathlib import Path

from medtrail.errors import MedtrailError
from medtrail.reading.files import file_encoding, open_bytes, read_lines, suffix_of
from medtrail.reading.tables.delimited import read_delimited
from medtrail.reading.tables.json_records import read_json
from medtrail.reading.tables.rows import Row, Table, table_of

__all__ = ["TABLE_SUFFIXES", "Row", "Table", "read_table", "table_of"]

_JSON_SUFFIXES = frozenset({".jsonl", ".ndjson", ".json"})
_PARQUET_SUFFIXES = frozenset({".parquet", ".pq"})
_WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm"})
TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".tab", ".psv"}) | _JSON_SUFFIXES | _PARQUET_SUFFIXES | _WORKBOOK_SUFFIXES

_OLD_OFFICE_MAGIC = b"\xd0\xcf\x11\xe0"
_JSON_START = re.compile(r'\s*(?:\[\s*)?(?:\{\s*(?:"|$)|$)')


def read_table(
    path: str | Path, *, expect: Collection[str] = (), encoding: str | None = None, quoted: bool = True
) -> Table:
    """Open a table. Its rows are streamed, with their values as given, each time it is iterated.

    `expect` holds column names that may occur; they help to find the header below a title, and the right sheet.
    `quoted=False` takes quotation marks as ordinary characters, as in Athena's files.
    """
    path = Path(path)
    if not path.is_file():
        raise MedtrailError(f"{path}: {'a table must be a file' if path.exists() else 'no such file'}")
    with open_bytes(path) as file:
        magic = file.read(4)
    suffix = suffix_of(path)
    if magic == _OLD_OFFICE_MAGIC:
        raise MedtrailError(f"{path}: an old or password-protected Excel file; save it as plain xlsx or CSV")
    if magic == b"PAR1" or suffix in _PARQUET_SUFFIXES:
        from medtrail.reading.tables.parquet import read_parquet

        return read_parquet(path)
    if magic == b"PK\x03\x04" or suffix in _WORKBOOK_SUFFIXES:
        from medtrail.reading.tables.workbook import read_workbook

        return read_workbook(path, expect)
    encoding = encoding or file_encoding(path)
    first_line = next(read_lines(path, encoding), "")
    if suffix in _JSON_SUFFIXES or (first_line.strip() and _JSON_START.match(first_line)):
        return read_json(path, encoding)
    return read_delimited(path, encoding, expect, quoted)
