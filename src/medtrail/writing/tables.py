"""Write rows as JSON Lines, CSV, Parquet or xlsx, a few at a time."""

import csv
import json
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import TextIO

from medtrail.errors import MedtrailError
from medtrail.formulas import guard
from medtrail.writing.columns import BATCH_ROWS, Columns, Row, arrow_batches, arrow_schema
from medtrail.writing.files import check_output, staged

TABLE_FORMATS = ("jsonl", "csv", "tsv", "parquet", "xlsx")
TEXT_FORMATS = ("jsonl", "csv", "tsv")
_FORMAT_OF = {f".{name}": name for name in TABLE_FORMATS} | {".ndjson": "jsonl"}
_ROW_GROUP = 20_000


def is_table(path: Path) -> bool:
    """Tell whether a file's extension names a table format."""
    return path.suffix.lower() in _FORMAT_OF


def table_format(path: Path) -> str:
    """Return the format that a file's extension names."""
    if not is_table(path):
        raise MedtrailError(f"{path}: the output's name must end in .jsonl, .csv, .tsv, .parquet or .xlsx")
    return _FORMAT_OF[path.suffix.lower()]


def write_table(path: Path, columns: Columns, rows: Iterable[Row], inputs: Iterable[str | Path] = ()) -> None:
    """Write a table in the format of its extension, whole or not at all, and never over one of `inputs`."""
    file_format = table_format(path)
    check_output(path, inputs)
    with staged(path) as private:
        save_table(private, columns, rows, file_format)


def save_table(path: Path, columns: Columns, rows: Iterable[Row], file_format: str | None = None) -> None:
    """Write a table straight to `path`, which should lie in a folder made by `staged`."""
    file_format = file_format or table_format(path)
    if file_format == "xlsx":
        from medtrail.writing.workbook import save_workbook

        save_workbook(path, columns, rows)
    elif file_format == "parquet":
        _save_parquet(path, columns, rows)
    else:
        with open_text(path) as file:
            print_rows(file, columns, rows, file_format)


def open_text(path: Path) -> TextIO:
    """Open a file for UTF-8 text, with line ends as they are written."""
    return path.open("w", encoding="utf-8", errors="replace", newline="")


def print_rows(file: TextIO, columns: Columns, rows: Iterable[Row], file_format: str) -> None:
    """Write a header, if the format has one, and rows to an open file in one of `TEXT_FORMATS`."""
    lines = TextLines(columns, file_format)
    file.write(lines.header)
    file.writelines(map(lines.line, rows))


class TextLines:
    """Spells a table's header and rows in one of `TEXT_FORMATS`."""

    def __init__(self, columns: Columns, file_format: str) -> None:
        self._names = tuple(columns)
        self._texts = [place for place, kind in enumerate(columns.values()) if kind is str]
        self._flags = [place for place, kind in enumerate(columns.values()) if kind is bool]
        self._json = json.JSONEncoder(default=str).encode
        self._csv = csv.writer(_Echo(), delimiter="\t" if file_format == "tsv" else ",").writerow
        self.header: str = "" if file_format == "jsonl" else self._csv(map(guard, columns))
        self.line = self._json_line if file_format == "jsonl" else self._csv_line

    def _json_line(self, row: Row) -> str:
        return self._json(dict(zip(self._names, row, strict=True))) + "\n"

    def _csv_line(self, row: Row) -> str:
        cells = list(row)
        for place in self._texts:
            if (text := cells[place]) and not text[0].isalnum():
                cells[place] = guard(text)
        for place in self._flags:
            if cells[place] is not None:
                cells[place] = "true" if cells[place] else "false"
        return str(self._csv(cells))


class _Echo:
    """A file that hands back what is written, so that `writerow` returns its line."""

    def write(self, line: str) -> str:
        return line


def _save_parquet(path: Path, columns: Columns, rows: Iterable[Row]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema, batches = arrow_schema(columns), arrow_batches(columns, rows)
    with path.open("wb") as file, pq.ParquetWriter(file, schema, compression="zstd") as writer:
        while group := list(islice(batches, _ROW_GROUP // BATCH_ROWS)):
            writer.write_table(pa.Table.from_batches(group))
