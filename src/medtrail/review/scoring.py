"""Compare a reviewer's answer with the model's, as tallies, and with another reviewer's, as pairs of ratings."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from itertools import product

from medtrail.evaluation.matching import match_spans
from medtrail.evaluation.tally import EXTRA, HIT, MISSED, NEITHER, Key, Tally, tally_note
from medtrail.labels import CATEGORIES, CATEGORY_OF, STATUS_OF, STATUSES
from medtrail.records import Label, LabelledNote, Mention
from medtrail.review.agreement import Ratings
from medtrail.review.patient_form import EPISODE_STATUSES
from medtrail.review.project import Part
from medtrail.timeline.episodes import DISCONTINUED, HELD

DAYS_APART = (0, 7, 30)
_ABSENT = "absent"
_FAR = 10**6  # days, between episodes of which just one has an end date


def note_tally(labelled: LabelledNote, mentions: Sequence[Mention]) -> Tally:
    """Count as `medtrail evaluate` does, and add the note as a whole and the reasons' true negatives."""
    tally = tally_note(labelled, mentions)
    truth, answer = {STATUS_OF[label.event] for label in labelled.labels}, {mention.status for mention in mentions}
    tally["note", "any", _cell(bool(truth), bool(answer))] = 1
    tally |= {("note", status, _cell(status in truth, status in answer)): 1 for status in STATUSES}
    found = tally.get(("status", "discontinued", HIT), 0)
    for name in CATEGORIES:
        counted = sum(tally.get(("reason_category", name, cell), 0) for cell in (HIT, MISSED, EXTRA))
        tally["reason_category", name, NEITHER] = found - counted
    return tally


def note_ratings(first: Sequence[Label], second: Sequence[Label]) -> dict[str, Ratings]:
    """Return what two reviewers said of one note, by question."""
    pairs = match_spans(first, second)
    events = [(one.event if one else _ABSENT, other.event if other else _ABSENT) for one, other in pairs]
    statuses = [(STATUS_OF.get(one, one), STATUS_OF.get(other, other)) for one, other in events]
    stops = [str(any(pair[who] == "discontinued" for pair in statuses)) for who in (0, 1)]
    reasons = [(one.reason, other.reason) for one, other in pairs if one and other and one.reason and other.reason]
    return {
        "The note holds a discontinuation": [(stops[0], stops[1])],
        "Status of a mention": statuses,
        "Event of a mention": events,
        "Category of the reason": [(CATEGORY_OF[one], CATEGORY_OF[other]) for one, other in reasons],
    }


def patient_tally(truth: Sequence[Part], answer: Sequence[Part]) -> Tally:
    """Compare the model's episodes of one patient with the reviewer's."""
    counts: Counter[Key] = Counter()
    for name, statuses in (("used", EPISODE_STATUSES), ("stopped", [DISCONTINUED]), ("ended", [DISCONTINUED, HELD])):
        counts["patient", name, _cell(_has(truth, statuses), _has(answer, statuses))] += 1
    for real, found in pair_episodes(truth, answer):
        counts["episode", "any", _cell(bool(real), bool(found))] += 1
        for status in EPISODE_STATUSES:
            counts["episode", status, _cell(real.get("status") == status, found.get("status") == status)] += 1
        if real.get("reason") and found.get("reason"):
            for name, is_right in _details(real, found).items():
                counts["detail", name, HIT if is_right else EXTRA] += 1
    return dict(counts)


def patient_ratings(first: Sequence[Part], second: Sequence[Part]) -> dict[str, Ratings]:
    """Return what two reviewers said of one patient, by question."""
    pairs = pair_episodes(first, second)
    reasons = [(one["reason"], other["reason"]) for one, other in pairs if one.get("reason") and other.get("reason")]
    return {
        "The patient stopped the drug": [(str(_has(first, [DISCONTINUED])), str(_has(second, [DISCONTINUED])))],
        "Status of an episode": [(one.get("status", _ABSENT), other.get("status", _ABSENT)) for one, other in pairs],
        "Category of the reason": [(CATEGORY_OF[one], CATEGORY_OF[other]) for one, other in reasons],
    }


def pair_episodes(first: Sequence[Part], second: Sequence[Part]) -> list[tuple[Part, Part]]:
    """Pair episodes one to one: the same drug first, then the nearest end. One left over is paired with `{}`."""

    def distance(pair: tuple[int, int]) -> tuple[bool, bool, int]:
        one, other = first[pair[0]], second[pair[1]]
        return one["drug"] != other["drug"], bool(one["reason"]) != bool(other["reason"]), _days_apart(one, other)

    left, right = dict(enumerate(first)), dict(enumerate(second))
    candidates = sorted(product(left, right), key=distance)
    pairs = [(left.pop(one), right.pop(other)) for one, other in candidates if one in left and other in right]
    return pairs + [(one, {}) for one in left.values()] + [({}, other) for other in right.values()]


def _details(real: Part, found: Part) -> dict[str, bool]:
    """Say what is right about an ending that both found."""
    details = {
        "drug": real["drug"] == found["drug"],
        "reason": real["reason"] == found["reason"],
        "category": CATEGORY_OF[real["reason"]] == CATEGORY_OF[found["reason"]],
    }
    if real["end_date"]:
        details |= {f"{days} days": _days_apart(real, found) <= days for days in DAYS_APART}
    return details


def _days_apart(one: Part, other: Part) -> int:
    if not (one["end_date"] and other["end_date"]):
        return _FAR
    return abs((date.fromisoformat(one["end_date"]) - date.fromisoformat(other["end_date"])).days)


def _has(episodes: Sequence[Part], statuses: Sequence[str]) -> bool:
    return any(episode["status"] in statuses for episode in episodes)


def _cell(truth: bool, answer: bool) -> str:
    return ((NEITHER, EXTRA), (MISSED, HIT))[truth][answer]
