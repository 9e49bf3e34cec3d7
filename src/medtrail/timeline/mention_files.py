"""Read the tables that `medtrail extract` wrote, as Arrow batches."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv, json, parquet

from medtrail.errors import MedtrailError
from medtrail.formulas import FORMULA, unguard
from medtrail.labels import EVENTS, KINDS, REASONS
from medtrail.reading.files import suffix_of
from medtrail.reading.log import well_formed
from medtrail.reading.options import ReadOptions
from medtrail.reading.tables import TABLE_SUFFIXES, Row, Table, read_table
from medtrail.records import MENTION_COLUMNS
from medtrail.timeline.date_columns import date_columns
from medtrail.timeline.observation import MENTION_FIELDS

FIELDS = (*MENTION_FIELDS, "model")
SCHEMA = pa.schema([(name, {"start": pa.int64(), "planned": pa.bool_()}.get(name, pa.string())) for name in FIELDS])
NUMBER_DRESSING = "[.,]0$|[,.\xa0]"  # what a spreadsheet adds to a whole number: 4603.0 and 4,603

_MARKS = ("drug", "event", "kind")
_DATES = ("note_date", "event_date")
_ALLOWED = {"event": EVENTS, "kind": KINDS, "reason": ("", *REASONS)}
_FLAGS = {**dict.fromkeys(("true", "1", "yes", "t"), True), **dict.fromkeys(("false", "0", "no", "f", ""), False)}
_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_BATCH = 50_000  # rows
_BLOCK = 8 << 20  # bytes


class IrregularFileError(Exception):
    """A file is not just as `extract` writes it, and must be read row by row."""


def open_mentions(path: Path, options: ReadOptions, named: bool = True) -> Table | None:
    """Return the table in a file if it is one of mentions. `named` is false for a file found in a folder."""
    if not path.is_file() or suffix_of(path) not in TABLE_SUFFIXES | {""}:
        return None
    try:
        table = read_table(path, expect=MENTION_COLUMNS, encoding=options.encoding)
    except MedtrailError:  # the reader of notes will say what is wrong with it
        return None
    if named and table.find_column("start_basis"):
        raise MedtrailError(f"{path}: holds episodes: give the notes, or the mentions that medtrail extract wrote")
    return table if all(table.find_column(name) for name in _MARKS) else None


def as_batches(rows: Iterable[tuple[Any, ...]]) -> Iterator[pa.RecordBatch]:
    """Gather rows that have `FIELDS` into batches."""
    rows = iter(rows)
    while chunk := list(islice(rows, _BATCH)):
        yield pa.record_batch(list(zip(*chunk, strict=True)), schema=SCHEMA)


def read_whole_columns(path: Path, table: Table) -> Iterator[pa.RecordBatch]:
    """Read a file quickly, or raise `IrregularFileError` at any point."""
    suffix = suffix_of(path)
    if any(table.find_column(name) not in (name, None) for name in FIELDS):
        raise IrregularFileError
    try:
        for batch in _arrow_reader(
            path, suffix, [name for name in FIELDS if name in table.columns or table.open_ended]
        ):
            columns = [_checked(batch, field, guarded=suffix in _SEPARATORS) for field in SCHEMA]
            yield pa.record_batch(columns, schema=SCHEMA)
    except (pa.ArrowException, OSError):
        raise IrregularFileError from None


def _arrow_reader(path: Path, suffix: str, names: list[str]) -> Any:
    if suffix == ".parquet":
        return parquet.ParquetFile(pa.OSFile(str(path)), pre_buffer=False).iter_batches(_BATCH, columns=names)
    stream = pa.input_stream(str(path))
    if suffix in _SEPARATORS:
        return csv.open_csv(
            stream,
            csv.ReadOptions(block_size=_BLOCK // 8),
            csv.ParseOptions(delimiter=_SEPARATORS[suffix], newlines_in_values=True),
            csv.ConvertOptions(column_types=SCHEMA, include_columns=names),
        )
    if suffix in (".jsonl", ".ndjson"):
        parsing = json.ParseOptions(explicit_schema=SCHEMA, unexpected_field_behavior="ignore")
        return json.open_json(stream, json.ReadOptions(block_size=_BLOCK, use_threads=False), parsing)
    raise IrregularFileError


def _checked(batch: pa.RecordBatch, field: pa.Field, guarded: bool) -> pa.Array:
    values = (
        batch[field.name].cast(field.type) if field.name in batch.schema.names else pa.nulls(len(batch), field.type)
    )
    if field.type != pa.string():
        return values.fill_null(pa.scalar(0).cast(field.type))
    values = pc.utf8_trim_whitespace(values.fill_null(""))
    if field.name in _DATES:
        values.filter(pc.not_equal(values, "")).cast(pa.date32())
    elif field.name in _ALLOWED and not set(values.unique().to_pylist()) <= set(_ALLOWED[field.name]):
        raise IrregularFileError
    elif guarded and pc.any(pc.starts_with(values, "'")).as_py():
        values = pc.replace_substring_regex(values, f"^'({FORMULA})", r"\1")
    return values


def read_by_row(path: Path, table: Table, options: ReadOptions) -> Iterator[pa.RecordBatch]:
    """Read a file however it was saved, and name the place of any fault."""
    columns = {name: table.find_column(name) for name in FIELDS}
    readers = date_columns(table, [columns[name] or name for name in _DATES], options.date_order)
    dates = dict(zip(_DATES, readers, strict=True))
    guarded = suffix_of(path) in (*_SEPARATORS, "") and not table.open_ended

    def value(row: Row, name: str) -> Any:
        if name in dates:
            day = dates[name].read(row)
            return day.isoformat() if day else ""
        text = well_formed(row.text(columns[name]))
        return _parse(row, name, unguard(text) if guarded else text)

    return as_batches(tuple(value(row, name) for name in FIELDS) for row in table)


def _parse(row: Row, name: str, text: str) -> str | int | bool:
    if name == "start":
        digits = re.sub(NUMBER_DRESSING, "", text) or "0"
        if not (digits.isdecimal() and len(digits) < 16):
            raise MedtrailError(f"{row.place}: start is not a whole number")
        return int(digits)
    allowed = _FLAGS if name == "planned" else _ALLOWED.get(name)
    if allowed is None:
        return text
    if (text := text.lower()) not in allowed:
        raise MedtrailError(f"{row.place}: {name} must be one of {', '.join(filter(None, allowed))}")
    return _FLAGS[text] if name == "planned" else text
