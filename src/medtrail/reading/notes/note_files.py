"""Tell what a file holds, one note or a table of them, and read a folder of either."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from medtrail.errors import MedtrailError
from medtrail.reading.documents import document_text
from medtrail.reading.files import DOCUMENT_LIMIT, TOO_LARGE, read_within, suffix_of
from medtrail.reading.folders import files_in
from medtrail.reading.log import ReadingLog, UnreadableError
from medtrail.reading.notes.assembly import Assembler
from medtrail.reading.notes.fhir import fhir_table, is_fhir
from medtrail.reading.notes.layout import TEXT_NAMES, Layout, expected_names
from medtrail.reading.options import ReadOptions
from medtrail.reading.tables import TABLE_SUFFIXES, Row, Table, may_be_table, read_table
from medtrail.records import Note

_PLAIN_SUFFIXES = frozenset({"", ".txt", ".text"})
_DOCUMENT_SUFFIXES = frozenset(".md .note .rtf .html .htm .xhtml .docx .pdf".split())
# These may well be notes, so they are listed as unreadable and not merely skipped. The first may be misnamed RTF.
_DOUBTFUL_SUFFIXES = frozenset(".doc .png .jpg .jpeg .tif .tiff .gif".split())
_UNSUPPORTED_SUFFIXES = frozenset(".odt .msg .eml .xml .hl7 .zip .7z .bz2 .xz .zst .tar .tgz .xls .wpd .dcm".split())
_NEVER_TABLES = _DOCUMENT_SUFFIXES | _DOUBTFUL_SUFFIXES | _UNSUPPORTED_SUFFIXES
_KNOWN_SUFFIXES = TABLE_SUFFIXES | _PLAIN_SUFFIXES | _NEVER_TABLES

_MENTION_COLUMNS = frozenset({"start", "end", "event", "status"})
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


class NoteFiles:
    """Reads files and folders, and hands their rows and documents to an assembler."""

    def __init__(self, assembler: Assembler, options: ReadOptions, log: ReadingLog) -> None:
        self._assembler = assembler
        self._options = options
        self._log = log
        self._text_names = [options.text_column] if options.text_column else TEXT_NAMES

    def from_file(self, path: Path) -> Iterator[Note]:
        """Yield the notes of a file that the user named: if it is a table, it must be one of notes."""
        table = self._open_table(path)
        if table and _MENTION_COLUMNS.issubset(table.columns):
            raise MedtrailError(f"{path}: holds the mentions that medtrail extract wrote, not notes")
        return self._notes(path, path.name, table)

    def from_folder(self, folder: Path, ignored: Collection[Path]) -> Iterator[Note]:
        """Yield the notes of a folder and its subfolders. Whatever else lies there is skipped with a warning."""
        found = False
        for path in files_in(folder, ignored):
            name, suffix = path.relative_to(folder).as_posix(), suffix_of(path)
            if suffix not in _KNOWN_SUFFIXES and suffix[1:].isalpha():  # "visit.2024-03-01" has no extension
                self._log.warn(str(path), "skipped, since its extension is not that of a note or a table")
                continue
            try:
                table = _with_partitions(self._open_table(path), name)
            except (MedtrailError, OSError) as error:
                cause = error.strerror if isinstance(error, OSError) else str(error).removeprefix(str(path))
                self._log.add_unreadable(name, str(path), (cause or "cannot be opened").lstrip(":, "))
                found = True
                continue
            if table and not self._holds_notes(table):
                self._log.warn(str(path), "skipped, since it is not a table of notes, or needs --text-column")
                continue
            found = True
            yield from self._notes(path, name, table)
        if not found:
            raise MedtrailError(f"{folder}: no notes in this folder; a table needs a text column, or --text-column")

    def _notes(self, path: Path, name: str, table: Table | None) -> Iterator[Note]:
        if table is None:
            return self._assembler.from_document(name, str(path), partial(self._document_text, path))
        if is_fhir(table):  # its fields are fixed, whatever the options say of other inputs' columns
            layout = Layout(fhir_table(table, self._log), ReadOptions())
        else:
            layout = self._assembler.layout_of(table)
        return self._assembler.from_table(layout, id_prefix=f"{name}:")

    def _open_table(self, path: Path) -> Table | None:
        """Open a file as a table, unless it is one note."""
        suffix, options = suffix_of(path), self._options
        read = partial(read_table, path, needs=self._text_names, encoding=options.encoding)
        if suffix in TABLE_SUFFIXES:
            return read(expect=expected_names(options))
        try:
            if suffix in _NEVER_TABLES or not may_be_table(path, self._text_names):
                return None
            table = read(expect=expected_names(options))
        except (MedtrailError, OSError):
            return None
        # A note may hold a small table of its own, headed "Date" and "Notes", so an export must have ids too.
        layout = Layout(table, options)
        is_export = layout.text and (layout.note_id or layout.patient or options.text_column)
        return table if is_export or table.open_ended else None

    def _holds_notes(self, table: Table) -> bool:
        has_text = is_fhir(table) or table.find_column(*self._text_names) is not None
        return has_text and not _MENTION_COLUMNS.issubset(table.columns)

    def _document_text(self, path: Path) -> str:
        suffix = suffix_of(path)
        if suffix in _UNSUPPORTED_SUFFIXES:
            raise UnreadableError(f"medtrail does not read {suffix} files; unpack or convert it first")
        try:
            with path.open("rb") as file:
                data = read_within(file, DOCUMENT_LIMIT)
        except OSError as error:
            raise UnreadableError(error.strerror or "cannot be opened") from None
        if data is None:
            raise UnreadableError(TOO_LARGE)
        return document_text(data, suffix, self._options.encoding, partial(self._log.warn, str(path)))


def _with_partitions(table: Table | None, name: str) -> Table | None:
    """Put back the columns that Spark and Hive keep in folder names, as in `patient_id=7/part-0.parquet`."""
    if table is None:
        return None
    pairs = (folder.split("=", 1) for folder in name.split("/")[:-1] if "=" in folder)
    fixed = {key: unquote(value.replace(_NO_PARTITION, "")) for key, value in pairs if key not in table.columns}
    if not fixed:
        return table

    def scan(wanted: Collection[str]) -> Iterator[Row]:
        return (replace(row, values={**row.values, **fixed}) for row in table.scan(wanted))

    return replace(table, columns=(*table.columns, *fixed), scan=scan)
