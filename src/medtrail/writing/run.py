"""One run of `extract`: from notes to standard output, or to an output that is whole, recorded and resumable."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TextIO

from medtrail.errors import MedtrailError
from medtrail.extraction.batch import Failure, Job
from medtrail.extraction.extractor import Extractor
from medtrail.extraction.filters import Filters
from medtrail.extraction.pool import WorkerError
from medtrail.extraction.stream import map_notes
from medtrail.reading.log import Unreadable
from medtrail.reading.notes import NoteStream
from medtrail.records import Note
from medtrail.writing import brat
from medtrail.writing.columns import columns_of
from medtrail.writing.crosswalk import CROSSWALK
from medtrail.writing.denominator import Denominator
from medtrail.writing.files import check_output, staged
from medtrail.writing.formats import Format, TextFormat
from medtrail.writing.journal import PARTIAL, Journal, Lines
from medtrail.writing.label_studio import CONFIGURATION
from medtrail.writing.record import PATIENTS, RECORD, UNREADABLE, RunRecord, beside, save_record
from medtrail.writing.tables import save_table

_COMPANIONS = (RECORD, PATIENTS, UNREADABLE, CROSSWALK, CONFIGURATION)
_SLOW_TO_WRITE = 200_000  # rows


def claim_output(output: Path, notes: NoteStream, other_inputs: Iterable[str | Path], is_brat: bool) -> None:
    """Refuse an output that would replace an input or someone's work, and keep it from being read as notes."""
    inputs = [*notes.paths, *other_inputs]
    ours = beside(output, RECORD).exists() or beside(output, PARTIAL).exists()
    companions = [beside(output, ending) for ending in _COMPANIONS]
    check_output(output, inputs, folder=is_brat, ours=ours)
    for companion in companions:
        check_output(companion, inputs, ours=ours)
    if is_brat:
        brat.check_replaceable(output)
    notes.ignore(output, beside(output, PARTIAL), *companions)


@dataclass
class Run:
    """Notes, and what to do with them. `progress` wraps the notes, and `tell` shows the user a line."""

    notes: NoteStream
    extractor: Extractor
    format: Format
    filters: Filters
    workers: int | None
    progress: Callable[[Iterable[Note]], Iterable[Note]]
    tell: Callable[[str], None]
    _denominator: Denominator = field(default_factory=Denominator)

    def show(self, file: TextIO) -> None:
        """Write the output to an open file as it comes."""
        if not isinstance(self.format, TextFormat):
            raise MedtrailError("this format cannot go to standard output")

        def pieces() -> Iterator[str]:
            for note, result in results:
                if isinstance(result, Failure):
                    self._count(note, result)
                else:
                    yield result[1]

        with closing(map_notes(self.extractor, self._job_maker(), self.progress(self.notes), self.workers)) as results:
            self.format.show(file, pieces())

    def save(self, output: Path, journal: Journal, record: RunRecord) -> RunRecord:
        """Do the work that the journal lacks, then make the output and its companions. Return the finished record."""
        self._fill(output, journal)
        log = self.notes.log
        counts = {"notes": self._denominator.notes, "rows": journal.rows, "unreadable": log.unreadable_count}
        counts |= {f"left_out_{cause.replace(' ', '_')}": count for cause, count in log.left_out.items()}
        record = replace(record, counts=counts, finished=datetime.now().astimezone().isoformat(timespec="seconds"))
        if journal.rows > _SLOW_TO_WRITE:
            self.tell(f"all notes are done; writing {output}")
        with staged(output, journal.folder, [beside(output, ending) for ending in _COMPANIONS]) as private:
            self.format.save(private, journal.pieces())
            save_record(private, record, self._denominator.patients())
            if log.unreadable_count:
                save_table(beside(private, UNREADABLE), columns_of(Unreadable), log.unreadable())
            if isinstance(self.format, brat.BratCollection):  # someone may have edited it during a long run
                brat.check_replaceable(output)
        journal.is_spent = True
        return record

    def _fill(self, output: Path, journal: Journal) -> None:
        if saved := journal.saved_notes():
            self.tell(f"resuming: checking the {saved:,} notes that are done against the input")
        remaining = journal.skip_done(self._read(journal), self._count)
        self._check_size(output, journal)
        try:
            with closing(map_notes(self.extractor, self._job_maker(), remaining, self.workers)) as results:
                for note, result in results:
                    journal.add(note, result)
                    self._count(note, result)
                    self._check_size(output, journal)
        except (WorkerError, MemoryError) as error:
            raise MedtrailError(f"{str(error) or 'out of memory'}; the same command goes on from here") from None
        journal.save()

    def _read(self, journal: Journal) -> Iterator[Note]:
        try:
            yield from self.progress(self.notes)
        except (MedtrailError, OSError):
            journal.blame_input()
            raise

    def _count(self, note: Note, result: Lines | Failure | None) -> None:
        if isinstance(result, Failure):
            self.notes.log.add_unreadable(note.note_id, f"note {note.note_id!r}", result.cause)
        else:
            self._denominator.add(note)

    def _check_size(self, output: Path, journal: Journal) -> None:
        if (limit := self.format.row_limit) and journal.rows > limit:
            journal.is_spent = True
            raise MedtrailError(f"{output}: a sheet holds {limit:,} rows, and there are more: write .parquet or .csv")

    def _job_maker(self) -> Callable[[Extractor], Job[Lines]]:
        return partial(_lines_job, self.format, self.filters)


def _lines_job(output_format: Format, filters: Filters, extractor: Extractor) -> Job[Lines]:
    """Workers filter and format too, which leaves the parent little to do but read notes and store lines."""
    wanted = filters.test(extractor.finder.lexicon)

    def job(note: Note) -> Lines:
        rows = output_format.rows(note, list(filter(wanted, extractor.extract_note(note))))
        return len(rows), "".join(map(output_format.line, rows))

    return job
