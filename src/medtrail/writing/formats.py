"""What every output format of `extract` does, and the plain tables of mentions."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, TextIO

from medtrail.records import Mention, Note
from medtrail.writing.columns import columns_of, row_getter
from medtrail.writing.tables import TextLines, open_text, save_table
from medtrail.writing.terminal import print_table, printable, shortened

QUOTING_COLUMNS = ("text", "reason_text", "dose", "sentence")
_REASON_WIDTH = 28
_SENTENCE_WIDTH = 100


class Format(ABC):
    """Turns notes into rows, rows into lines that can wait on disk, and all the lines into the output.

    Workers do the first two steps, so a format must be picklable. Lines travel in pieces, each of some whole lines.
    """

    unit = "row"  # what a row is called
    row_limit: int | None = None
    resources: Any = None  # whatever else decides the rows, as JSON: a resumed run must have the same

    @abstractmethod
    def rows(self, note: Note, mentions: list[Mention]) -> list[Any]:
        """Return a note's rows."""

    @abstractmethod
    def save(self, path: Path, pieces: Iterable[str]) -> None:
        """Make the output at a staged path, and any files that go beside it."""

    def line(self, row: Any) -> str:
        """Return a row as a line."""
        return json.dumps(row) + "\n"

    def decode(self, pieces: Iterable[str]) -> Iterator[Any]:
        """Yield the rows of lines that are JSON."""
        for piece in pieces:
            yield from json.loads("[" + piece[:-1].replace("\n", ",") + "]")


class TextFormat(Format):
    """A format that is one stream of text, and so can go to standard output too."""

    def show(self, file: TextIO, pieces: Iterable[str]) -> None:
        """Write the output to an open file."""
        file.writelines(pieces)

    def save(self, path: Path, pieces: Iterable[str]) -> None:
        with open_text(path) as file:
            self.show(file, pieces)


def row_limit(file_format: str) -> int | None:
    """Return the most rows that a table format holds, if it has a limit."""
    if file_format != "xlsx":
        return None
    from medtrail.writing.workbook import ROW_LIMIT

    return ROW_LIMIT


class MentionTable(Format):
    """One row for each mention, as Parquet or xlsx."""

    def __init__(self, file_format: str, quotes: bool = True) -> None:
        self._format = file_format
        self._columns = {
            name: kind for name, kind in columns_of(Mention).items() if quotes or name not in QUOTING_COLUMNS
        }
        self._row = row_getter(self._columns)
        self.row_limit = row_limit(file_format)

    def rows(self, note: Note, mentions: list[Mention]) -> list[Any]:
        return list(map(self._row, mentions))

    def save(self, path: Path, pieces: Iterable[str]) -> None:
        save_table(path, self._columns, self.decode(pieces), self._format)


class MentionLines(TextFormat, MentionTable):
    """One row for each mention, as JSON Lines, CSV or TSV. The lines are the output's own."""

    @cached_property
    def _lines(self) -> TextLines:
        return TextLines(self._columns, self._format)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_lines"}  # a CSV writer does not pickle

    def line(self, row: Any) -> str:
        return self._lines.line(row)

    def show(self, file: TextIO, pieces: Iterable[str]) -> None:
        pieces = filter(None, pieces)
        file.write(self._lines.header + next(pieces, ""))  # input that fails at once prints nothing
        file.writelines(pieces)


class ReadableTable(TextFormat):
    """The main columns, lined up for a person to read."""

    def __init__(self, quotes: bool = True) -> None:
        self._quotes = quotes

    def rows(self, note: Note, mentions: list[Mention]) -> list[Any]:
        return [self._row(mention) for mention in mentions]

    def show(self, file: TextIO, pieces: Iterable[str]) -> None:
        names = ["note", "drug", "status", "event", "reason", "sentence"]
        print_table(names if self._quotes else names[:-1], self.decode(pieces), file, last_is_optional=self._quotes)

    def _row(self, mention: Mention) -> list[str]:
        event = f"{mention.event} (planned)" if mention.planned else mention.event
        reason = mention.reason or mention.reason_category
        if reason == "switch" and mention.switched_to:
            reason = f"switch to {mention.switched_to}"
        elif self._quotes and mention.reason_text:
            reason = f"{reason}: {shortened(printable(mention.reason_text), _REASON_WIDTH)}"
        cells = [mention.note_id, mention.drug or mention.kind, mention.status, event, reason]
        return [*cells, _excerpt(mention)] if self._quotes else cells


def _excerpt(mention: Mention) -> str:
    """Return the sentence or, if it is long, the part around the name."""
    sentence = printable(mention.sentence)
    start = sentence.find(printable(mention.text)) - _SENTENCE_WIDTH // 3
    if len(sentence) > _SENTENCE_WIDTH and start > 0:
        sentence = "..." + sentence[start:]
    return shortened(sentence, _SENTENCE_WIDTH)
