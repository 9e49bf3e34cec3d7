"""Count each patient's notes, however many patients there are."""

from collections.abc import Iterator
from datetime import date

from medtrail.reading.spill import Spill
from medtrail.records import Note
from medtrail.writing.record import PatientNotes


class Denominator:
    """Each patient's count of notes, and first and last note date, kept on disk."""

    def __init__(self) -> None:
        self.notes = 0
        self._kept = Spill("patient_id", "day")

    def add(self, note: Note) -> None:
        """Count a note that was read."""
        self.notes += 1
        self._kept.add(note.patient_id, note.note_date and note.note_date.toordinal())

    def patients(self) -> Iterator[PatientNotes]:
        """Yield the patients in the order of their ids. Notes with no patient count under the empty id."""
        query = "SELECT patient_id, count(*), min(day), max(day) FROM kept GROUP BY patient_id ORDER BY patient_id"
        for patient_id, notes, first, last in self._kept.run(query):
            yield PatientNotes(patient_id, notes, first and date.fromordinal(first), last and date.fromordinal(last))
