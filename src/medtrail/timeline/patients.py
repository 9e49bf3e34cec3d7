"""Fold all of a patient's mentions into episodes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import starmap
from operator import attrgetter
from typing import Any

from medtrail.errors import MedtrailError
from medtrail.records import Mention
from medtrail.timeline.courses import cut_into_courses
from medtrail.timeline.dating import add_dates
from medtrail.timeline.episodes import Episode, summarise
from medtrail.timeline.links import link_switches, resolve_classes
from medtrail.timeline.observation import FOLDED_EVENTS, FOLDED_KINDS, MENTION_FIELDS, Observation
from medtrail.timeline.ordering import in_time_order

_fields_of = attrgetter(*MENTION_FIELDS)


@dataclass(frozen=True, slots=True)
class Patient:
    """A patient's episodes, and the dates of the first and last note, whether or not those name a drug."""

    patient_id: str
    first_note: str
    last_note: str
    episodes: list[Episode]


def fold_mentions(mentions: Iterable[Mention]) -> list[Episode]:
    """Return the episodes of mentions that fit in memory, sorted by patient, drug and start."""
    by_patient = defaultdict(list)
    for mention in mentions:
        if not mention.patient_id or not mention.note_date:
            missing = "date" if mention.patient_id else "patient"
            raise MedtrailError(f"note {mention.note_id!r} has no {missing}, which a timeline needs")
        if mention.drug and mention.event in FOLDED_EVENTS and mention.kind in FOLDED_KINDS:
            by_patient[mention.patient_id].append(_fields_of(mention))
    return [episode for patient_id in sorted(by_patient) for episode in fold_patient(by_patient[patient_id])]


def fold_patient(rows: Iterable[tuple[Any, ...]]) -> list[Episode]:
    """Return the episodes of one patient's mentions, given as `MENTION_FIELDS`, sorted by drug and start."""
    # Every field takes part in the sorting, so that the order of the input cannot matter.
    seen = resolve_classes(add_dates(starmap(Observation, sorted(rows))))
    link_switches(seen)
    by_drug = defaultdict(list)
    for one in seen:
        by_drug[one.drug].append(one)
    return [summarise(course) for drug in sorted(by_drug) for course in cut_into_courses(in_time_order(by_drug[drug]))]
