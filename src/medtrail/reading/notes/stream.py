"""The notes of several sources, in an order that is the same on every run."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from medtrail.errors import MedtrailError
from medtrail.reading.log import ReadingLog
from medtrail.reading.notes.assembly import Assembler
from medtrail.reading.notes.note_files import NoteFiles
from medtrail.reading.options import ReadOptions
from medtrail.reading.pipes import STANDARD_INPUT, as_regular_file
from medtrail.reading.tables.database import Query, read_query
from medtrail.records import Note

Source = str | Path | Query | Note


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
        """Pass over these files and folders, such as a run's own output, if they lie in an input folder."""
        self._ignored.update(Path(path).resolve() for path in paths)

    def add_failure(self, note: Note, cause: str) -> None:
        """Log a note that was read, but on which the extractor failed."""
        self.log.add_unreadable(note.note_id, f"note {note.note_id!r}", cause)

    def __iter__(self) -> Iterator[Note]:
        self.log = ReadingLog()
        assembler = Assembler(self.options, self.log)
        files = NoteFiles(assembler, self.options, self.log)
        for source in self.sources:
            if isinstance(source, Note):
                self.log.read_count += 1
                yield source
            elif isinstance(source, Query):
                yield from assembler.from_table(assembler.layout_of(read_query(source)), id_prefix="")
            elif source != STANDARD_INPUT and Path(source).is_dir():
                yield from files.from_folder(Path(source), self._ignored)
            else:
                with as_regular_file(source) as path:
                    yield from files.from_file(path)
        yield from assembler.finish()
