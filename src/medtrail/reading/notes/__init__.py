"""Read notes from files, folders, standard input or a query, in an order that is the same on every run."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from medtrail.errors import MedtrailError
from medtrail.reading.documents import TOO_LARGE, document_text
from medtrail.reading.files import DOCUMENT_LIMIT, read_within, suffix_of
from medtrail.reading.folders import DOCUMENT_SUFFIXES, SNIFFED_SUFFIXES, UNSUPPORTED_SUFFIXES, files_in
from medtrail.reading.log import ReadingLog, UnreadableError
from medtrail.reading.notes.assembly import Assembler, notes_in
from medtrail.reading.notes.fhir import FHIR_COLUMNS, fhir_table, is_fhir
from medtrail.reading.notes.layout import Layout, expected_names
from medtrail.reading.options import ReadOptions
from medtrail.reading.tables import TABLE_SUFFIXES, Table, read_table
from medtrail.reading.tables.database import Query, read_query
from medtrail.records import Note

__all__ = ["NoteStream", "Query", "ReadOptions", "ReadingLog", "notes_in", "read_notes"]

STANDARD_INPUT = "-"
Source = str | Path | Query | Note

_MENTION_COLUMNS = frozenset({"start", "end", "event", "status"})
_NEVER_TABLES = (DOCUMENT_SUFFIXES - {"", ".txt", ".text"}) | SNIFFED_SUFFIXES | UNSUPPORTED_SUFFIXES


def read_notes(sources: Source | Iterable[Source], options: ReadOptions | None = None) -> "NoteStream":
    """Return the notes of files, folders, `-` (standard input) and queries. A `Note` is passed on as it is."""
    return NoteStream([sources] if isinstance(sources, Source) else list(sources), options or ReadOptions())


class NoteStream:
    """Notes to iterate over. Afterwards `log` tells which were unreadable or left out, and holds the warnings."""

    def __init__(self, sources: list[Source], options: ReadOptions) -> None:
        self.sources = sources
        self.options = options
        self.log = ReadingLog()
        self._ignored: set[Path] = set()
        for path in self.paths:
            if not path.exists():
                raise MedtrailError(f"{path}: no such file or folder")
        if options.metadata:
            self.ignore(options.metadata)

    @property
    def paths(self) -> list[Path]:
        """The files and folders that are read, the metadata included."""
        named = [*self.sources, self.options.metadata]
        return [Path(source) for source in named if isinstance(source, str | Path) and source != STANDARD_INPUT]

    def ignore(self, *paths: str | Path) -> None:
        """Pass over these files, such as a run's own output, if they lie in an input folder."""
        self._ignored.update(Path(path).resolve() for path in paths)

    def __iter__(self) -> Iterator[Note]:
        self.log = ReadingLog()
        assembler = Assembler(self.options, self.log)
        for source in self.sources:
            if isinstance(source, Note):
                self.log.read_count += 1
                yield source
            elif isinstance(source, Query):
                yield from assembler.from_table(assembler.layout_of(read_query(source)), id_prefix="")
            elif source != STANDARD_INPUT and Path(source).is_dir():
                yield from self._folder(assembler, Path(source))
            else:
                with as_regular_file(source) as path:
                    yield from self._file(assembler, path, path.name)
        yield from assembler.finish()

    def _folder(self, assembler: Assembler, folder: Path) -> Iterator[Note]:
        known = TABLE_SUFFIXES | DOCUMENT_SUFFIXES | SNIFFED_SUFFIXES | UNSUPPORTED_SUFFIXES
        ignored_names = {path.name for path in self._ignored}
        found = False
        for path in files_in(folder):
            name, suffix = path.relative_to(folder).as_posix(), suffix_of(path)
            if path.name in ignored_names and path.resolve() in self._ignored:
                continue
            if suffix not in known and not suffix[1:].isdecimal():
                self.log.warn(str(path), "skipped, since its extension is not that of a note or a table")
                continue
            try:
                table = self._table(path)
            except (MedtrailError, OSError) as error:
                cause = error.strerror if isinstance(error, OSError) else str(error).removeprefix(str(path))
                self.log.add_unreadable(name, str(path), (cause or "cannot be opened").lstrip(":, "))
                found = True
                continue
            if table and not self._holds_notes(table):
                self.log.warn(str(path), "skipped, since it is a table with no column of note text")
                continue
            found = True
            yield from self._notes(assembler, path, name, table)
        if not found:
            raise MedtrailError(f"{folder}: no notes in this folder; a table needs a text column, or --text-column")

    def _file(self, assembler: Assembler, path: Path, name: str) -> Iterator[Note]:
        return self._notes(assembler, path, name, self._table(path))

    def _notes(self, assembler: Assembler, path: Path, name: str, table: Table | None) -> Iterator[Note]:
        if table is None:
            return assembler.from_document(name, str(path), partial(self._document_text, path))
        if _MENTION_COLUMNS.issubset(table.columns):
            raise MedtrailError(f"{path}: holds the mentions that medtrail extract wrote, not notes")
        layout = Layout(table, ReadOptions()) if table.columns == FHIR_COLUMNS else assembler.layout_of(table)
        return assembler.from_table(layout, id_prefix=f"{name}:")

    def _table(self, path: Path) -> Table | None:
        """Open a file as a table, unless it is one note. A `.txt` file is a table if it has the header of one."""
        suffix = suffix_of(path)
        if suffix in _NEVER_TABLES:
            return None
        try:
            table = read_table(path, expect=expected_names(self.options), encoding=self.options.encoding)
        except (MedtrailError, OSError):
            if suffix in TABLE_SUFFIXES:
                raise
            return None
        if is_fhir(table):
            return fhir_table(table, self.log)
        if suffix in TABLE_SUFFIXES or table.open_ended:
            return table
        layout = Layout(table, self.options)
        return table if layout.text and (layout.fact_columns or self.options.text_column) else None

    def _holds_notes(self, table: Table) -> bool:
        has_text = table.columns == FHIR_COLUMNS or Layout(table, self.options).text is not None
        return has_text and not _MENTION_COLUMNS.issubset(table.columns)

    def _document_text(self, path: Path) -> str:
        suffix = suffix_of(path)
        if suffix in UNSUPPORTED_SUFFIXES:
            raise UnreadableError(f"medtrail does not read {suffix} files; unpack or convert it first")
        try:
            with path.open("rb") as file:
                data = read_within(file, DOCUMENT_LIMIT)
        except OSError as error:
            raise UnreadableError(error.strerror or "cannot be opened") from None
        if data is None:
            raise UnreadableError(TOO_LARGE)
        return document_text(data, suffix, self.options.encoding, partial(self.log.warn, str(path)))


@contextmanager
def as_regular_file(source: str | Path) -> Iterator[Path]:
    """Copy a pipe to a private file, since a table is read more than once."""
    if source != STANDARD_INPUT and Path(source).is_file():
        yield Path(source)
        return
    with TemporaryDirectory(prefix="medtrail-") as folder:
        path = Path(folder, "stdin" if source == STANDARD_INPUT else Path(source).name)
        with path.open("wb") as copy, sys.stdin.buffer if source == STANDARD_INPUT else Path(source).open("rb") as pipe:
            shutil.copyfileobj(pipe, copy)
        yield path
