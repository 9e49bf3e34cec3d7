"""Extract from a stream of notes, on all cores."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing
from functools import cache
from itertools import chain
from operator import attrgetter
from typing import Any

from medtrail.errors import MedtrailError
from medtrail.extraction.batch import BATCH_CHARACTERS, Failure, Job, JobMaker, Result, attempt, batches
from medtrail.extraction.extractor import Extractor
from medtrail.extraction.pool import Pool
from medtrail.records import MENTION_COLUMNS, Mention, Note

ALONE_SECONDS = 0.2  # a job shorter than this starts no worker
_BATCHES_A_PROCESS = 8  # in flight: enough that one slow batch leaves no process idle
_row = attrgetter(*MENTION_COLUMNS)


def extract_notes(
    extractor: Extractor,
    notes: Iterable[Note],
    workers: int | None = None,
    on_failure: Callable[[Note, str], None] | None = None,
) -> Generator[tuple[Note, list[Mention]], None, None]:
    """Yield each note with its mentions, in input order, reading only a little ahead.

    `workers` counts this process too, and is by default the number of cores that it may use. A note on which the
    extractor fails goes to `on_failure` with the cause, and is not yielded; with no `on_failure` it raises
    `MedtrailError`.
    """
    with closing(map_notes(extractor, _rows_job, notes, workers)) as results:
        for note, result in results:
            if not isinstance(result, Failure):
                yield note, [Mention(*row) for row in result]
            elif on_failure:
                on_failure(note, result.cause)
            else:
                raise MedtrailError(f"note {note.note_id!r}: {result.cause}")


def map_notes(
    extractor: Extractor, make_job: JobMaker[Result], notes: Iterable[Note], workers: int | None = None
) -> Generator[tuple[Note, Result | Failure], None, None]:
    """Yield each note with the result of a job, in input order. Workers start only once the job proves long."""
    if workers is not None and workers < 1:
        raise MedtrailError(f"workers must be 1 or more, not {workers}")
    job, notes, spent = make_job(extractor), iter(notes), 0.0
    for note in notes:
        if spent >= ALONE_SECONDS and (size := workers or usable_cores()) > 1:
            with closing(Pool(extractor, make_job, size - 1)) as pool:
                yield from _shared(job, chain([note], notes), pool, size)
            return
        started = time.perf_counter()
        result = attempt(job, note)
        spent += time.perf_counter() - started
        yield note, result


@cache
def usable_cores() -> int:
    """Return the number of cores within this process's affinity and its container's CPU limit."""
    from loky import cpu_count

    return int(cpu_count())


def _rows_job(extractor: Extractor) -> Job[list[tuple[Any, ...]]]:
    """Tuples pickle several times faster than dataclasses."""
    return lambda note: list(map(_row, extractor.extract_note(note)))


def _shared(job: Job[Result], notes: Iterator[Note], pool: Pool, size: int) -> Iterator[tuple[Note, Result | Failure]]:
    """Offer each batch to the workers, and do here those that they have no room for."""
    pending: deque[tuple[list[Note], Future[list[Any]]]] = deque()
    room = size * _BATCHES_A_PROCESS
    for batch in batches(notes):
        if (answer := pool.offer(batch)) is None:
            answer = Future()
            answer.set_result([attempt(job, note) for note in batch])
        pending.append((batch, answer))
        room -= _weight(batch)
        while pending and (pending[0][1].done() or (room < 0 and len(pending) > size)):
            oldest, answer = pending.popleft()
            room += _weight(oldest)
            yield from zip(oldest, answer.result(), strict=True)
    for oldest, answer in pending:
        yield from zip(oldest, answer.result(), strict=True)


def _weight(batch: list[Note]) -> int:
    """Count a batch that ends in a very long note as several."""
    return 1 + len(batch[-1].text) // BATCH_CHARACTERS
