"""What every output format of `extract` does, and the plain table of mentions."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TextIO

from medtrail.errors import MedtrailError
from medtrail.records import Mention, Note
from medtrail.writing.columns import columns_of, row_getter
from medtrail.writing.tables import TEXT_FORMATS, open_text, print_rows, save_table
from medtrail.writing.terminal import print_table

QUOTING_COLUMNS = ("text", "reason_text", "dose", "sentence")


class Format(ABC):
    """Turns each note into rows, which can wait on disk as JSON, and all the rows into the output."""

    is_folder = False
    row_limit: int | None = None

    @abstractmethod
    def rows(self, note: Note, mentions: list[Mention]) -> list[Any]:
        """Return a note's rows."""

    def save(self, path: Path, rows: Iterable[Any]) -> None:
        """Make the output at a staged path, and any files that go beside it."""
        with open_text(path) as file:
            self.show(file, rows)

    def show(self, file: TextIO, rows: Iterable[Any]) -> None:
        """Write the output to an open file, such as standard output."""
        raise MedtrailError("this format cannot go to standard output: name the output with -o")

    def check_replaceable(self, path: Path) -> None:  # noqa: B027
        """Refuse to replace an existing output that may hold someone's work."""


class MentionTable(Format):
    """One row for each mention, in one of `TABLE_FORMATS`."""

    def __init__(self, file_format: str, quotes: bool = True) -> None:
        self._format = file_format
        self._columns = {
            name: kind for name, kind in columns_of(Mention).items() if quotes or name not in QUOTING_COLUMNS
        }
        self._row = row_getter(self._columns)
        if file_format == "xlsx":
            from medtrail.writing.workbook import ROW_LIMIT

            self.row_limit = ROW_LIMIT

    def rows(self, note: Note, mentions: list[Mention]) -> list[Any]:
        return list(map(self._row, mentions))

    def save(self, path: Path, rows: Iterable[Any]) -> None:
        save_table(path, self._columns, rows, self._format)

    def show(self, file: TextIO, rows: Iterable[Any]) -> None:
        if self._format not in TEXT_FORMATS:
            super().show(file, rows)
        print_rows(file, self._columns, rows, self._format)


class ReadableTable(Format):
    """The main columns, lined up for a person to read."""

    def __init__(self, quotes: bool = True) -> None:
        self._quotes = quotes

    def rows(self, note: Note, mentions: list[Mention]) -> list[Any]:
        return [self._row(mention) for mention in mentions]

    def show(self, file: TextIO, rows: Iterable[Any]) -> None:
        names = ["note", "drug", "status", "event", "reason", "sentence"]
        print_table(names if self._quotes else names[:-1], rows, file)

    def _row(self, mention: Mention) -> list[str]:
        event = f"{mention.event} (planned)" if mention.planned else mention.event
        cells = [mention.note_id, mention.drug, mention.status, event]
        if not self._quotes:
            return [*cells, mention.reason]
        return [*cells, ": ".join(filter(None, [mention.reason, mention.reason_text])), mention.sentence]
