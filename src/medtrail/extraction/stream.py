"""Extract from a stream of notes."""

from collections.abc import Iterable, Iterator

from medtrail.extraction.extractor import Extractor
from medtrail.records import Mention, Note


def extract_notes(
    extractor: Extractor, notes: Iterable[Note], workers: int | None = None
) -> Iterator[tuple[Note, list[Mention]]]:
    """Yield each note with its mentions, in input order."""
    for note in notes:
        yield note, extractor.extract_note(note)
