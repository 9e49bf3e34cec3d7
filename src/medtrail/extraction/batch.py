"""The unit of work of a worker process: some notes, whose mentions travel back as plain tuples."""

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Any

from medtrail.errors import MedtrailError
from medtrail.extraction.extractor import Extractor
from medtrail.records import MENTION_COLUMNS, Mention, Note

# A note's rows, or why it has none. Tuples pickle several times faster than dataclasses.
Packed = list[tuple[Any, ...]] | str
Outcome = list[Mention] | str

_BATCH_CHARACTERS = 100_000  # about a tenth of a second
_BATCH_NOTES = 500
_row = attrgetter(*MENTION_COLUMNS)


def attempt(extractor: Extractor, note: Note) -> Outcome:
    """Return a note's mentions or, if the extractor fails on it, a cause that does not quote it."""
    try:
        return extractor.extract_note(note)
    except MedtrailError as error:
        return str(error)
    except MemoryError:  # the machine's fault and not the note's: a later run may read it
        raise
    except Exception as error:
        return f"medtrail failed on this note ({type(error).__name__})"


def batches(notes: Iterable[Note]) -> Iterator[list[Note]]:
    """Group notes into batches that take about equally long."""
    batch: list[Note] = []
    characters = 0
    for note in notes:
        batch.append(note)
        characters += len(note.text)
        if characters >= _BATCH_CHARACTERS or len(batch) >= _BATCH_NOTES:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def pack(outcome: Outcome) -> Packed:
    """Make an outcome quick to send."""
    return outcome if isinstance(outcome, str) else [_row(mention) for mention in outcome]


def unpack(packed: Packed) -> Outcome:
    """Undo `pack`."""
    return packed if isinstance(packed, str) else [Mention(*row) for row in packed]
