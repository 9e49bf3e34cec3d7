"""Put Clarity's notes together again from their chunks, which may come in any order and in several versions."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from medtrail.reading.documents.markup import is_rtf
from medtrail.reading.files import ROW_LIMIT, TOO_LONG
from medtrail.reading.log import ReadingLog, UnreadableError
from medtrail.reading.notes.facts import Facts
from medtrail.reading.spill import Spill

UNSURE_VERSION = "~"  # starts a version that is no number or date, and sorts after those that are
_NO_LATEST = "its latest version cannot be told, since the version on one of its rows is not readable"
_LONGEST_CUT_AT_A_WORD = 1950  # characters
_FACTS_START = -len(Facts._fields)


class Chunk(NamedTuple):
    """One row of a note in pieces. `version` sorts as text."""

    note_id: str
    version: str
    line: float | None
    text: str
    place: str
    fault: str
    facts: Facts


class ChunkPool:
    """Chunks on disk, until the last input has been read."""

    def __init__(self) -> None:
        self._kept = Spill(*Chunk._fields[:-1], *Facts._fields)

    def add(self, chunk: Chunk) -> None:
        """Keep a chunk."""
        self._kept.add(*chunk[:-1], *chunk.facts, size=len(chunk.text))

    def notes(self, log: ReadingLog) -> Iterator[list[Chunk]]:
        """Yield the chunks of each note's latest version in line order, and the notes in order of first appearance."""
        self._kept.run("CREATE INDEX by_note ON kept (note_id, version, line)")
        versions = "min(version), max(version), count(DISTINCT version)"
        notes = self._kept.run(f"SELECT note_id, {versions} FROM kept GROUP BY note_id ORDER BY min(rowid)")
        for note_id, earliest, latest, count in notes:
            chunks = self._version(note_id, latest)
            if latest.startswith(UNSURE_VERSION) and not earliest.startswith(UNSURE_VERSION):
                chunks = [chunk._replace(fault=chunk.fault or _NO_LATEST) for chunk in chunks]
            elif count > 1:
                log.left_out["replaced by a later version"] += count - 1
            yield chunks

    def _version(self, note_id: str, version: str) -> list[Chunk]:
        chunks, size = [], 0
        for row in self._kept.run(
            "SELECT * FROM kept WHERE note_id = ? AND version = ? ORDER BY line", note_id, version
        ):
            chunks.append(chunk := Chunk._make((*row[:_FACTS_START], Facts._make(row[_FACTS_START:]))))
            if (size := size + len(chunk.text)) > ROW_LIMIT:
                return [chunks[0]._replace(fault=TOO_LONG)]
        return chunks


def join_chunks(chunks: list[Chunk], log: ReadingLog) -> str:
    """Return the text of one version of a note."""
    if fault := next((chunk.fault for chunk in chunks if chunk.fault), ""):
        raise UnreadableError(fault)
    lines, texts = [], []
    for line, same_line in groupby(chunks, key=lambda chunk: chunk.line):
        text, *others = {chunk.text for chunk in same_line}  # a join in the export's query may repeat a row
        if others:
            raise UnreadableError("its rows have different text under the same line number, and no version to tell by")
        if line is not None:
            lines.append(line)
        texts.append(text)
    if lines and (lines[0] > 1 or lines[-1] - lines[0] >= len(lines)):
        log.warn(chunks[0].place, "some of the note's lines are missing; the rest were read")
    if is_rtf(texts[0]):
        return "".join(texts)
    return "".join(text + _gap(text, after) for text, after in zip(texts, [*texts[1:], " "], strict=True))


def _gap(before: str, after: str) -> str:
    """Put back the space at a cut if the export lost it. A chunk too long for Clarity was cut by length alone."""
    lost = before[-1:].strip() and not after[:1].isspace() and len(before) <= _LONGEST_CUT_AT_A_WORD
    return " " if lost else ""
