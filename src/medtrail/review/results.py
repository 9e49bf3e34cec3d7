"""Gather all that the report says of one sample."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations
from sqlite3 import Row as Record

from medtrail.evaluation.tally import Tally
from medtrail.records import LabelledNote
from medtrail.review.agreement import Agreement, Ratings, agreement
from medtrail.review.figures import LAYOUTS, Layout, Row, rows_of
from medtrail.review.note_form import labels_in
from medtrail.review.project import Design, Parts, Project
from medtrail.review.queues import SHARED
from medtrail.review.scoring import note_ratings, note_tally, patient_ratings, patient_tally
from medtrail.review.weighting import WeightedSample

# Items whose reviewer had seen the model's answer, on the note or on any note of the patient, before finishing.
_NOT_BLIND = """
SELECT count(DISTINCT subject) FROM answers JOIN notes AS own ON own.id = subject
    JOIN reveals ON reviewer = owner AND reveals.revision < answers.revision JOIN notes AS seen ON seen.id = note
WHERE task = ? AND done AND (note = subject OR (? AND seen.patient_id = own.patient_id))
"""


@dataclass(frozen=True, slots=True)
class Stratum:
    """How many notes or patients a stratum has, how many were drawn, and how many of those are labelled."""

    name: str
    size: int
    drawn: int
    labelled: int


@dataclass(frozen=True, slots=True)
class Pair:
    """Two reviewers, how many items both labelled, and their agreement by question."""

    names: tuple[str, str]
    items: int
    questions: dict[str, Agreement]


@dataclass(frozen=True, slots=True)
class Results:
    """A sample's results. There are no `tables` until every stratum has a labelled item: they would be biased."""

    design: Design
    strata: list[Stratum]
    states: Counter[str]  # of the labelled items' verdicts
    reviewers: list[str]
    period: tuple[str, str]
    not_blind: int
    tables: list[tuple[Layout, list[Row]]]
    pairs: list[Pair]

    @property
    def drawn(self) -> int:
        """The size of the sample."""
        return sum(stratum.drawn for stratum in self.strata)

    @property
    def is_final(self) -> bool:
        """Whether every item is labelled and every difference settled."""
        return self.states.total() == self.drawn and not self.states["disputed"]


def results_of(project: Project, task: str, design: Design) -> Results:
    """Measure the model against the labels that stand, and the reviewers against each other."""
    query = "SELECT * FROM items LEFT JOIN verdicts USING (task, subject) WHERE task = ? ORDER BY position"
    items = project.run(query, (task,)).fetchall()
    tallies: dict[str, list[Tally]] = {name: [] for name in design.strata}
    for item in items:
        if item["state"]:
            tallies[item["stratum"]].append(_tally(project, item))
    drawn = Counter(item["stratum"] for item in items)
    sample = WeightedSample(tallies, design.strata) if all(tallies.values()) else None
    answers: dict[str, dict[int, Parts]] = defaultdict(dict)
    query = "SELECT owner, subject, parts FROM answers WHERE task = ? AND done AND owner != ? ORDER BY owner, subject"
    for owner, subject, parts in project.run(query, (task, SHARED)):
        answers[owner][subject] = json.loads(parts)
    query = "SELECT date(min(decided_at)), date(max(decided_at)) FROM decisions WHERE task = ?"
    return Results(
        design,
        [Stratum(name, size, drawn[name], len(tallies[name])) for name, size in design.strata.items()],
        Counter(item["state"] for item in items if item["state"]),
        list(answers),
        tuple(project.run(query, (task,)).fetchone()),
        project.value(_NOT_BLIND, task, bool(design.drugs)),
        [(layout, rows_of(layout, sample)) for layout in LAYOUTS[design.unit]] if sample else [],
        [pair for names in combinations(answers, 2) if (pair := _pair(design, names, answers)).items],
    )


def _tally(project: Project, item: Record) -> Tally:
    subject, parts = item["subject"], json.loads(item["parts"])
    if item["episodes"]:
        return patient_tally(list(parts.values()), json.loads(item["episodes"]))
    return note_tally(LabelledNote(project.note(subject), labels_in(parts)), project.mentions(subject))


def _pair(design: Design, names: tuple[str, str], answers: dict[str, dict[int, Parts]]) -> Pair:
    first, second = answers[names[0]], answers[names[1]]
    both = [(first[subject], second[subject]) for subject in first if subject in second]
    ratings: dict[str, list[Ratings]] = defaultdict(list)
    for one, other in both:
        if design.drugs:
            rated = patient_ratings(list(one.values()), list(other.values()))
        else:
            rated = note_ratings(labels_in(one), labels_in(other))
        for question, pairs in rated.items():
            ratings[question].append(pairs)
    return Pair(
        names, len(both), {question: found for question, items in ratings.items() if (found := agreement(items))}
    )
