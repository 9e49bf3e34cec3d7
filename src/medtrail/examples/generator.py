"""Make the fictional cohort from a seed. `python -m medtrail.examples.generator` writes the shipped files again."""

import gzip
import io
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import accumulate
from pathlib import Path
from random import Random

from medtrail.examples import FICTIONAL
from medtrail.examples.therapies import REASON_WORDS, SUPPLEMENTS, THERAPIES, Therapy
from medtrail.writing.columns import Row
from medtrail.writing.tables import print_rows

PATIENTS = 1000
SEED = 7
_NOTE_COLUMNS = {"note_id": str, "patient_id": str, "note_date": date, "text": str}
_ORDER_COLUMNS = {"patient_id": str, "drug": str, "start": date, "end": date}
_FIRST_DAY = date(2022, 1, 3)
_OPENINGS = ("Routine follow-up.", "Seen in clinic.", "Telephone visit.", "Here to go over results.")
_NO_EPISODE = ("Her sister takes levothyroxine.", "Allergies: penicillin.", "We could consider gabapentin.")


@dataclass(slots=True)
class Course:
    """What really happened to a fictional patient. `end` is None for a drug that is still taken."""

    drug: str
    start: date
    end: date | None = None
    reason: str = ""


class FictionalPatient:
    """One patient's courses, and the notes and orders that tell of them, with the flaws of real records."""

    def __init__(self, number: int, seed: int = SEED) -> None:
        self.patient_id = f"{FICTIONAL}{number:04}"
        self.courses: list[Course] = []
        self.orders: list[Row] = []
        self._random = random = Random(f"{seed}-{number}")
        gaps = [random.randint(0, 400), *(random.randint(50, 170) for _ in range(random.randint(2, 6)))]
        self._visits = [_FIRST_DAY + timedelta(days) for days in accumulate(gaps)]
        self._sentences: dict[date, list[str]] = defaultdict(list)
        self._listed: dict[date, list[str]] = defaultdict(list)
        chances = dict(SUPPLEMENTS)
        for therapy in THERAPIES.values():
            if random.random() < therapy.users and not self._has_taken(therapy):
                self._take(therapy, random.choice(self._visits[:2]), is_new=random.random() < 0.8)
                chances |= therapy.supplements
        for name, chance in chances.items():
            if random.random() < chance:
                self._sentences[random.choice(self._visits[:2])].append(f"Takes {name} daily.")
                if random.random() < 0.3:
                    self._sentences[self._visits[-1]].append(f"Stopped {name} because it did not help.")
        if random.random() < 0.2:
            self._sentences[self._visits[0]].append(random.choice(_NO_EPISODE))
        self.notes = [self._note(number, visit) for number, visit in enumerate(self._visits, 1)]

    def _note(self, number: int, visit: date) -> Row:
        lines = ["FICTIONAL PATIENT", " ".join([self._random.choice(_OPENINGS), *self._sentences[visit]])]
        if self._listed[visit]:
            lines += ["", "Current medications:", *(f"- {item}" for item in self._listed[visit])]
        return f"{self.patient_id}-{number}", self.patient_id, visit, "\n".join(lines)

    def _take(self, therapy: Therapy, start: date, is_new: bool) -> None:
        random, name = self._random, self._random.choice(therapy.names)
        course = Course(therapy.names[0], start)
        self.courses.append(course)
        end = start + timedelta(7 + round(random.expovariate(1 / therapy.mean_days)))
        told = (
            next((visit for visit in self._visits if visit >= end), None)
            if random.random() < therapy.stopping
            else None
        )
        if is_new:
            wording = random.choice(("Start {} {}.", "We will start {} {}.", "Started {} {} today."))
            self._sentences[start].append(wording.format(name, therapy.dose))
        for visit in self._visits:
            if (visit == start and not is_new) or (start < visit < (told or date.max) and random.random() < 0.5):
                self._listed[visit].append(f"{name} {therapy.dose}")
        if told:
            self._stop(therapy, course, name, end, told)
        if random.random() < 0.9:  # the others were prescribed elsewhere
            late = timedelta(random.choice((0, 0, 2, 90)))
            closed = course.end + late if course.end and random.random() < 0.7 else None
            self.orders.append((self.patient_id, f"{name} {therapy.dose}", start, closed))

    def _stop(self, therapy: Therapy, course: Course, name: str, end: date, told: date) -> None:
        random = self._random
        course.reason = self._weighted(therapy.reasons)
        because = random.choice(REASON_WORDS[course.reason]).format(effect=self._weighted(therapy.side_effects))
        switches = course.reason == "switch" or (
            course.reason in ("adverse_event", "ineffective") and random.random() < 0.45
        )
        if switches and therapy.replacements:
            replacement = THERAPIES[random.choice(therapy.replacements)]
            course.end, sentence = told, f"Switched from {name} to {replacement.names[0]} today{because}."
            self._take(replacement, told, is_new=False)
        elif 2 <= (weeks := (told - end).days // 7) <= 8:
            course.end, sentence = told - timedelta(weeks=weeks), f"Stopped {name} {weeks} weeks ago{because}."
        else:
            course.end, sentence = end, f"{name.capitalize()} was stopped on {end:%B} {end.day}, {end.year}{because}."
        self._sentences[told].append(sentence)
        if following := next((visit for visit in self._visits if visit > told), None):
            if random.random() < 0.25:  # copied forward
                self._sentences[following].append(sentence)
            if random.random() < 0.1:  # nobody tidied the list
                self._listed[following].append(f"{name} {therapy.dose}")

    def _has_taken(self, therapy: Therapy) -> bool:
        return any(course.drug == therapy.names[0] for course in self.courses)

    def _weighted(self, weights: dict[str, int]) -> str:
        return self._random.choices(list(weights), list(weights.values()))[0]


def make_files(patients: int = PATIENTS, seed: int = SEED) -> dict[str, bytes]:
    """Return the notes and the orders as CSV, by file name."""
    cohort = [FictionalPatient(number, seed) for number in range(1, patients + 1)]
    notes, orders = io.StringIO(), io.StringIO()
    print_rows(notes, _NOTE_COLUMNS, (note for patient in cohort for note in patient.notes), "csv")
    print_rows(orders, _ORDER_COLUMNS, (order for patient in cohort for order in patient.orders), "csv")
    return {"cohort.csv": notes.getvalue().encode(), "orders.csv": orders.getvalue().encode()}


if __name__ == "__main__":
    for file_name, content in make_files().items():
        Path(__file__).with_name(f"{file_name}.gz").write_bytes(gzip.compress(content, mtime=0))
