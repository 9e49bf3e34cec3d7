"""Fill a store from notes and from the output of `extract`, and keep account of what is missing."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

from medtrail.errors import MedtrailError
from medtrail.reading.files import suffix_of
from medtrail.reading.folders import files_in
from medtrail.reading.options import ReadOptions
from medtrail.reading.tables import TABLE_SUFFIXES
from medtrail.records import Mention, Note
from medtrail.timeline import mention_files
from medtrail.timeline.store import Store, Unplaced
from medtrail.writing.record import PATIENTS, RECORD, UNREADABLE, RunRecord, read_patients, read_record

_fields_of = attrgetter(*mention_files.FIELDS)
_HOW_TO_PLACE = "name the columns with --patient-column and --date-column, or give them with --metadata"


def is_companion(path: Path) -> bool:
    """Tell the files that `extract` writes beside its output, which a pattern such as `out.*` takes in."""
    return path.name.endswith((RECORD, PATIENTS, UNREADABLE))


def mention_files_at(path: Path, options: ReadOptions, ignored: Iterable[Path] = ()) -> list[Path] | None:
    """Return the outputs of `extract` that a file or folder consists of, or None if it should be read as notes."""
    found = []
    passed_over = {file.resolve() for file in ignored}
    for file in files_in(path) if path.is_dir() else [path]:
        if is_companion(file) or file.resolve() in passed_over:
            continue
        is_empty_output = suffix_of(file) in TABLE_SUFFIXES and not file.stat().st_size and read_record(file)
        if not (is_empty_output or mention_files.open_mentions(file, options, named=file == path)):
            return None
        found.append(file)
    return None if path.is_dir() and not found else found


@dataclass(slots=True)
class Coverage:
    """What the inputs lack, which the results must be read with."""

    knows_all_notes: bool = True  # also those that name no drug
    has_sentences: bool = True
    is_filtered: bool = False
    has_skipped_notes: bool = False


class Loader:
    """Adds inputs to a store."""

    def __init__(self, store: Store, options: ReadOptions) -> None:
        self.store = store
        self.warnings: list[str] = []
        self.coverage = Coverage()
        self._options = options
        self._unplaced = Unplaced(0, "", "")

    def add_mention_file(self, path: Path) -> None:
        """Add an output of `extract`, with the patients of its run record if that lies beside it."""
        if record := read_record(path):
            self._check_record(path, record)
            dated = (one for one in read_patients(path) if one.patient_id and one.last_note_date)
            self.store.add_spans([(one.patient_id, str(one.first_note_date), str(one.last_note_date)) for one in dated])
        else:
            self.coverage.knows_all_notes = False
        if not (table := mention_files.open_mentions(path, self._options)):
            return
        table.require_column("patient_id")
        table.require_column("note_date")
        if not table.find_column("sentence"):
            self.coverage.has_sentences = False
            self.warnings.append(f"{path}: has no sentences, so copied text and the basis of a date are less sure")
        try:
            self.store.add_mentions(mention_files.read_whole_columns(path, table))
        except mention_files.IrregularFileError:
            self.store.add_mentions(mention_files.read_by_row(path, table, self._options))

    def _check_record(self, path: Path, record: RunRecord) -> None:
        if "status" in record.filters:
            raise MedtrailError(
                f"{path}: was extracted with --status, but episodes need every status: extract it again"
            )
        for option in record.filters:
            self.coverage.is_filtered = True
            self.warnings.append(f"{path}: was extracted with --{option}, so other mentions are missing")
        if record.counts.get("unreadable"):
            self.coverage.has_skipped_notes = True
            self.warnings.append(f"{path}: lacks the notes that {path.name}{UNREADABLE} lists")

    def add_notes(
        self, notes: Iterable[Note], extract: Callable[[Iterable[Note]], Iterable[tuple[Note, list[Mention]]]]
    ) -> None:
        """Run `extract` on the notes that have a patient and a date, and add the mentions."""
        spans: dict[str, tuple[str, str, str]] = {}

        def mentions() -> Iterator[Mention]:
            for note, found in extract(filter(self._is_wanted, notes)):
                day = str(note.note_date)
                _, first, last = spans.get(note.patient_id, ("", day, day))
                spans[note.patient_id] = note.patient_id, min(first, day), max(last, day)
                if found and not found[0].event:
                    raise MedtrailError(f"the model {found[0].model} tells no events, and episodes are made of them")
                yield from found

        self.store.add_mentions(mention_files.as_batches(map(_fields_of, mentions())))
        self.store.add_spans(spans.values())

    def _is_wanted(self, note: Note) -> bool:
        if self.store.cohort is not None and note.patient_id and note.patient_id not in self.store.cohort:
            return False
        if note.patient_id and note.note_date:
            return True
        if not self._unplaced.notes:
            self._unplaced = Unplaced(0, note.note_id, "date" if note.patient_id else "patient")
        self._unplaced = self._unplaced._replace(notes=self._unplaced.notes + 1)
        return False

    def finish(self) -> None:
        """Warn of notes that have no patient or date, or fail if there are no others."""
        in_files = self.store.unplaced()
        count, first = self._unplaced.notes + in_files.notes, self._unplaced if self._unplaced.notes else in_files
        if not count:
            return
        example = f"note {first.note_id!r} has no {first.lacks}"
        if not self.store.has_patients():
            when = "" if self._unplaced.notes else ", when you run medtrail extract"
            raise MedtrailError(f"{example}, and a timeline needs each note's patient and date: {_HOW_TO_PLACE}{when}")
        self.coverage.has_skipped_notes = True
        self.warnings.append(f"left out {count:,} note{'s' * (count > 1)} with no patient or no date: {example}")
