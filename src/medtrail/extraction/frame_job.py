"""What every kind of frame shares: its rows are read by the command's rules, and its mentions leave as Arrow."""

import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from medtrail.errors import MedtrailError
from medtrail.extraction.extractor import Extractor
from medtrail.extraction.stream import extract_notes
from medtrail.reading.log import ReadingLog
from medtrail.reading.notes.assembly import Assembler, notes_in
from medtrail.reading.notes.layout import Layout
from medtrail.reading.options import ReadOptions
from medtrail.reading.tables.parquet import in_microseconds
from medtrail.reading.tables.rows import Row, Table, table_of
from medtrail.records import Mention
from medtrail.writing.columns import arrow_batches, arrow_schema, columns_of, row_getter

COLUMNS = columns_of(Mention)
SCHEMA = arrow_schema(COLUMNS)
NAME = "the frame"
ROWS_AT_ONCE = 256  # that are turned into Python values

# The readers' messages name the command's options.
_REWORDINGS = (
    (re.compile(r"--date-order (dmy|mdy)\b"), r'date_order="\1"'),
    (re.compile(r"--(\w+)-(column|order)\b"), r"\1_\2"),
    (re.compile(r";[^;]*--encoding"), ""),
)


@dataclass(frozen=True, slots=True)
class FrameJob:
    """How to read a frame of notes."""

    options: ReadOptions
    workers: int | None
    skip_unreadable: bool

    def layout(self, columns: Iterable[str]) -> Layout:
        """Find a frame's columns from their names alone, and fail if one is missing."""
        with _in_python_terms():
            return Assembler(self.options, ReadingLog()).layout_of(table_of((), columns, NAME))

    def batches(self, extractor: Extractor, table: Table, id_prefix: str) -> Iterator[pa.RecordBatch]:
        """Yield the mentions of a table's notes. A note with no id gets `id_prefix` and its row's number."""
        log, as_row = _FrameLog(self.skip_unreadable), row_getter(COLUMNS)
        with _in_python_terms():
            results = extract_notes(
                extractor,
                notes_in(table, self.options, log, id_prefix),
                self.workers,
                lambda note, cause: log.add_unreadable(note.note_id, table.name, cause),
            )
            yield from arrow_batches(COLUMNS, (as_row(mention) for _, mentions in results for mention in mentions))
        for line in log.summary():
            _warn(line.removeprefix("warning: "))


def columns_read(layout: Layout) -> list[str]:
    """Return the columns that matter, in the frame's order."""
    wanted = {layout.text, *layout.fact_columns}
    return [column for column in layout.table.columns if column in wanted]


def numbered(records: Iterable[dict[str, Any]], name: str = NAME) -> Iterator[Row]:
    """Give each record its place, for messages."""
    source = f"{name}, row"
    return (Row(values, source, number) for number, values in enumerate(records, 1))


def arrow_records(batches: Iterable[pa.RecordBatch]) -> Iterator[dict[str, Any]]:
    """Yield the rows of Arrow batches as Python values."""
    for batch in batches:
        for start in range(0, len(batch), ROWS_AT_ONCE):
            yield from in_microseconds(batch.slice(start, ROWS_AT_ONCE)).to_pylist()


class _FrameLog(ReadingLog):
    """A frame has no exit status and no list beside it, so each unreadable note is told of at once."""

    def __init__(self, skip_unreadable: bool) -> None:
        super().__init__()
        self._skip_unreadable = skip_unreadable

    def add_unreadable(self, note_id: str, place: str, cause: str) -> None:
        message = f"{place}: could not read note {note_id!r}: {cause}"
        if not self._skip_unreadable:
            raise MedtrailError(f"{message}; to go on without such notes, give skip_unreadable=True")
        _warn(message)


@contextmanager
def _in_python_terms() -> Iterator[None]:
    try:
        yield
    except MedtrailError as error:
        raise MedtrailError(_reworded(str(error))) from None


def _warn(message: str) -> None:
    warnings.warn(f"medtrail: {_reworded(message)}", stacklevel=1)  # a lazy frame's caller is not on the stack


def _reworded(message: str) -> str:
    for pattern, replacement in _REWORDINGS:
        message = pattern.sub(replacement, message)
    return message
