"""Make notes from the rows of tables and from documents, by one set of rules."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from medtrail.errors import MedtrailError
from medtrail.reading.documents import TOO_LONG, document_text
from medtrail.reading.documents.markup import plain_text
from medtrail.reading.log import ReadingLog, UnreadableError, well_formed
from medtrail.reading.notes.chunks import Chunk, ChunkPool, join_chunks
from medtrail.reading.notes.layout import ID_NAMES, Layout
from medtrail.reading.notes.metadata import Facts, Metadata
from medtrail.reading.options import ReadOptions
from medtrail.reading.spill import Spill
from medtrail.reading.tables.rows import Row, Table, cell_text
from medtrail.records import NOTE_LIMIT, Note

_EXCEL_CELL = 32_767  # characters
_NO_FACTS = Facts()


class Assembler:
    """Turns sources into notes, and tells the log of each note that it cannot or should not yield."""

    def __init__(self, options: ReadOptions, log: ReadingLog) -> None:
        self._options = options
        self._log = log
        self._metadata = Metadata(options.metadata, options, log) if options.metadata else None
        self._pool = ChunkPool()
        self._ids = Spill("note_id")

    def layout_of(self, table: Table) -> Layout:
        """Find a table's columns, and fail if one that is needed or was named is missing."""
        options, layout = self._options, Layout(table, self._options)
        if not table.columns and table.open_ended:
            return layout  # JSON Lines with no lines: no notes
        if layout.text is None:
            raise table.missing_column(options.text_column or "text", "--text-column")
        if self._metadata and layout.note_id is None:
            layout.note_id = table.find_column(*ID_NAMES)
        if layout.note_id is None and (options.id_column or self._metadata):
            raise table.missing_column(options.id_column or "note_id", "--id-column")
        joined = self._metadata.layout if self._metadata else layout
        if options.patient_column and not (layout.patient or joined.patient):
            raise table.missing_column(options.patient_column, "--patient-column")
        if options.date_column and not (layout.dates or joined.dates):
            raise table.missing_column(options.date_column, "--date-column")
        return layout

    def from_table(self, layout: Layout, id_prefix: str | None = None) -> Iterator[Note]:
        """Yield a table's notes, except those in pieces, which wait for `finish`.

        A note with no id gets `id_prefix`, by default the table's name, and its number.
        """
        prefix = well_formed(f"{Path(layout.table.name).name}:" if id_prefix is None else id_prefix)
        in_pieces = layout.is_in_pieces
        for number, row in enumerate(layout.table.scan([*layout.fact_columns, layout.text or ""]), 1):
            note_id = layout.id_of(row) or f"{prefix}{number}"
            facts = self._joined(note_id, row.place) if not row.fault else _NO_FACTS
            facts = Facts(
                facts.patient_id or layout.patient_of(row),
                facts.note_date or (None if row.fault else layout.date_of(row, self._log)),
                facts.left_out or layout.left_out(row),
            )
            if in_pieces:
                self._pool.add(self._chunk(layout, row, note_id, facts))
            elif note := self._note(note_id, facts, row.place, partial(self._row_text, layout, row)):
                yield note

    def from_document(self, note_id: str, place: str, text: Callable[[], str]) -> Iterator[Note]:
        """Yield the note that a file holds, if it can be read."""
        note_id = well_formed(note_id)
        if note := self._note(note_id, self._joined(note_id, place, is_file=True), place, text):
            yield note

    def finish(self) -> Iterator[Note]:
        """Yield the notes that came in pieces, and warn of repeated ids."""
        for chunks in self._pool.notes(self._log):
            facts = Facts(
                next((chunk.patient_id for chunk in chunks if chunk.patient_id), ""),
                next((chunk.note_date for chunk in chunks if chunk.day), None),
                next((chunk.left_out for chunk in chunks if chunk.left_out), ""),
            )
            if note := self._note(chunks[0].note_id, facts, chunks[0].place, partial(self._joined_text, chunks)):
                yield note
        repeated = "SELECT note_id FROM kept GROUP BY note_id HAVING count(*) > 1"
        count, first = self._ids.run(f"SELECT count(*), min(note_id) FROM ({repeated})").fetchone()
        if count:
            self._log.warn(f"note id {first[:40]!r}", "repeated; every note with a repeated id was read", count)

    def _joined(self, note_id: str, place: str, *, is_file: bool = False) -> Facts:
        return self._metadata.facts(note_id, place, is_file=is_file) if self._metadata else _NO_FACTS

    def _note(self, note_id: str, facts: Facts, place: str, read_text: Callable[[], str]) -> Note | None:
        if facts.left_out:
            self._log.left_out[facts.left_out] += 1
            return None
        try:
            if len(text := read_text()) > NOTE_LIMIT:
                raise UnreadableError(TOO_LONG)
        except UnreadableError as error:
            self._log.add_unreadable(note_id, place, str(error))
            return None
        if "\ufffd" in (text := well_formed(text)):
            self._log.warn(place, "some characters could not be decoded; if the encoding is wrong, give --encoding")
        self._ids.add(note_id)
        self._log.read_count += 1
        return Note(text, note_id, facts.patient_id, facts.note_date)

    def _joined_text(self, chunks: list[Chunk]) -> str:
        return plain_text(join_chunks(chunks, self._log))

    def _row_text(self, layout: Layout, row: Row) -> str:
        return plain_text(self._cell(layout, row))

    def _cell(self, layout: Layout, row: Row) -> str:
        """Return the row's text, with any markup still in it."""
        if row.fault or layout.text not in row.values:
            raise UnreadableError(row.fault or f"the row has no {layout.text} field")
        value: Any = row.get(layout.text)
        if isinstance(value, str):
            if len(value) == _EXCEL_CELL:
                self._log.warn(row.place, f"the text has exactly {_EXCEL_CELL:,} characters: Excel may have cut it")
            return value
        if isinstance(value, bytes | bytearray | memoryview):
            return document_text(bytes(value), "", self._options.encoding, partial(self._log.warn, row.place))
        if isinstance(value, list | dict):
            raise UnreadableError(f"{layout.text} holds a list or an object, not text")
        return cell_text(value)

    def _chunk(self, layout: Layout, row: Row, note_id: str, facts: Facts) -> Chunk:
        try:
            text, fault = well_formed(self._cell(layout, row)), ""
        except UnreadableError as error:
            text, fault = "", str(error)
        version = " ".join(f"{_number(row, column) or 0:024.4f}" for column in layout.versions)
        day = facts.note_date and facts.note_date.toordinal()
        line = _number(row, layout.line)
        return Chunk(note_id, version, line, text, facts.patient_id, day, facts.left_out, well_formed(row.place), fault)


def notes_in(table: Table, options: ReadOptions | None = None, log: ReadingLog | None = None) -> Iterator[Note]:
    """Yield the notes of one table, such as a data frame wrapped by `table_of`. Notes with no id are numbered from 1.

    Without a `log` to list it in, an unreadable note is an error.
    """
    own_log = log or ReadingLog()
    assembler = Assembler(options or ReadOptions(), own_log)
    yield from assembler.from_table(assembler.layout_of(table), id_prefix="")
    yield from assembler.finish()
    if log is None and (first := next(own_log.unreadable(), None)):
        raise MedtrailError(f"{first.place}: {first.cause}")


def _number(row: Row, column: str | None) -> float | None:
    try:
        return float(row.text(column).replace(",", "."))
    except ValueError:
        return None
