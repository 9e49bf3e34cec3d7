"""The unit of work of a process: a job to do on each note, and some notes to do it on."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from medtrail.errors import MedtrailError
from medtrail.extraction.extractor import Extractor
from medtrail.records import Note

Result = TypeVar("Result")
Job = Callable[[Note], Result]
# Each process makes the job from its own extractor. A maker, and the job's results, must be picklable.
JobMaker = Callable[[Extractor], Job[Result]]

BATCH_CHARACTERS = 50_000  # a few hundredths of a second
_BATCH_NOTES = 100


@dataclass(frozen=True, slots=True)
class Failure:
    """Why a note has no result, in words that do not quote it."""

    cause: str


def attempt(job: Job[Result], note: Note) -> Result | Failure:
    """Return the job's result for a note, or why there is none."""
    try:
        return job(note)
    except MedtrailError as error:
        return Failure(str(error))
    except MemoryError:  # the machine's fault and not the note's: a later run may read it
        raise
    except Exception as error:
        return Failure(f"medtrail failed on this note ({type(error).__name__})")


def batches(notes: Iterable[Note]) -> Iterator[list[Note]]:
    """Group notes into batches that take about equally long."""
    batch: list[Note] = []
    characters = 0
    for note in notes:
        batch.append(note)
        characters += len(note.text)
        if characters >= BATCH_CHARACTERS or len(batch) >= _BATCH_NOTES:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
