"""Make notes from the rows of tables and from documents, by one set of rules."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from medtrail.errors import MedtrailError
from medtrail.reading.documents import document_text, spelled_blob
from medtrail.reading.documents.markup import plain_text
from medtrail.reading.files import TOO_LONG
from medtrail.reading.log import ReadingLog, UnreadableError, well_formed
from medtrail.reading.notes.chunks import Chunk, ChunkPool, join_chunks
from medtrail.reading.notes.facts import Facts, first_known
from medtrail.reading.notes.layout import ID_NAMES, Layout
from medtrail.reading.notes.metadata import Metadata
from medtrail.reading.options import ReadOptions
from medtrail.reading.spill import Spill
from medtrail.reading.tables.rows import Row, Table, cell_text
from medtrail.records import NOTE_LIMIT, Note

_EXCEL_CELL = 32_767  # characters
_ROUNDED_BY_EXCEL = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")
_SURELY_AN_ID = re.compile(r"(?=.*\d)[\w.:/#-]{1,64}")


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

    def from_table(self, layout: Layout, id_prefix: str) -> Iterator[Note]:
        """Yield a table's notes, except those in pieces, which wait for `finish`.

        A note with no id gets `id_prefix` and its number.
        """
        table, in_pieces = layout.table, layout.is_in_pieces
        if table.warning:
            self._log.warn(table.name, table.warning)
        wanted = {*layout.fact_columns, layout.text or ""}
        for number, row in enumerate(table.scan(wanted), 1):
            note_id = layout.id_of(row)
            is_whole = not row.fault and layout.text in row.values
            # The cells of a damaged row may be scraps of a note's text, which no message may quote.
            if not (note_id and (is_whole or table.open_ended or _SURELY_AN_ID.fullmatch(note_id))):
                note_id = well_formed(f"{id_prefix}{number}")
            if is_whole and not table.open_ended and not row.values.keys() >= wanted:
                self._log.warn(row.place, "the row has too few fields; is a line break in the text not quoted?")
            if _is_rounded(row.get(layout.note_id)) or _is_rounded(row.get(layout.patient)):
                self._log.warn(row.place, "an id is a float too long to keep its last digits; store ids as text")
            facts = Facts(left_out=layout.left_out(row)) if not is_whole else self._facts(layout, row, note_id)
            if in_pieces:
                self._pool.add(self._chunk(layout, row, note_id, facts))
            elif note := self._note(note_id, facts, row.place, partial(self._row_text, layout, row)):
                yield note

    def from_document(self, note_id: str, place: str, text: Callable[[], str]) -> Iterator[Note]:
        """Yield the note that a file holds, if it can be read."""
        note_id = well_formed(note_id)
        if note := self._note(note_id, self._metadata.of_file(note_id) if self._metadata else Facts(), place, text):
            yield note

    def finish(self) -> Iterator[Note]:
        """Yield the notes that came in pieces, and warn of repeated ids."""
        for chunks in self._pool.notes(self._log):
            facts = first_known(*(chunk.facts for chunk in chunks))
            if note := self._note(chunks[0].note_id, facts, chunks[0].place, partial(self._joined_text, chunks)):
                yield note
        repeated = "SELECT note_id FROM kept GROUP BY note_id HAVING count(*) > 1"
        count, first = self._ids.run(f"SELECT count(*), min(note_id) FROM ({repeated})").fetchone()
        if count:
            self._log.warn(f"note id {first[:40]!r}", "repeated; every note with a repeated id was read", count)

    def _facts(self, layout: Layout, row: Row, note_id: str) -> Facts:
        if self._metadata is None:
            return layout.facts_of(row)
        joined = self._metadata.of_note(note_id)
        return first_known(joined, layout.facts_of(row, dated=not joined.day))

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
        if facts.doubt:
            self._log.warn(place, facts.doubt)
        if _ROUNDED_BY_EXCEL.fullmatch(facts.patient_id) or _ROUNDED_BY_EXCEL.fullmatch(note_id):
            self._log.warn(place, "an id is written like 1.23E+11: Excel has rounded it, so export it again as text")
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
        value = row.get(layout.text)
        if isinstance(value, str):
            if len(value) == _EXCEL_CELL:
                self._log.warn(row.place, f"the text has exactly {_EXCEL_CELL:,} characters: Excel may have cut it")
            if (blob := spelled_blob(value)) is None:
                return value
            value = blob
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
        return Chunk(note_id, layout.version_of(row), layout.line_of(row), text, well_formed(row.place), fault, facts)


def _is_rounded(value: object) -> bool:
    return isinstance(value, float) and abs(value) >= 2**53


def notes_in(
    table: Table, options: ReadOptions | None = None, log: ReadingLog | None = None, id_prefix: str = ""
) -> Iterator[Note]:
    """Yield the notes of one table, such as a data frame wrapped by `table_of`. Notes with no id are numbered from 1.

    Without a `log` to list it in, an unreadable note is an error.
    """
    own_log = log or ReadingLog()
    assembler = Assembler(options or ReadOptions(), own_log)
    yield from assembler.from_table(assembler.layout_of(table), id_prefix)
    yield from assembler.finish()
    if log is None and (first := next(own_log.unreadable(), None)):
        raise MedtrailError(f"{first.place}: {first.cause}")
