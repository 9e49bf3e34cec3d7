"""Put one patient's observations of one drug in the order in which things happened."""

from bisect import bisect_left
from datetime import date, timedelta
from itertools import groupby, pairwise
from operator import attrgetter

from medtrail.labels import ENDINGS
from medtrail.timeline.observation import BOUND, CHANGES, STARTS, USES, Observation
from medtrail.timeline.repeats import mark_copies, mark_retellings

_RECENT = timedelta(days=31)
_USUAL_ORDER = {"past": 0, "start": 1, "hold": 2, "stop": 3, "restart": 4}
_by_note_date = attrgetter("note_date")
# Within a day, a list of medications is read after the changes, and a plan after the history.
_by_place = attrgetter("day", "stage", "note_date", "planned", "turn")
_FIRST, _AMONG_CHANGES = 0, 1


def in_time_order(seen: list[Observation]) -> list[Observation]:
    """Take dated observations in the order of the notes; mark the repeated ones, and sort all by their day."""
    changes = [one for one in seen if one.event in CHANGES]
    if not changes:
        return seen
    for change in changes:
        change.stage = _AMONG_CHANGES
    if len(changes) > 1:
        mark_copies(seen, changes)
        changes = [one for one in changes if not one.repeats]
        if len({one.note_date for one in changes}) < len(changes):
            for _, told_together in groupby(changes, _by_note_date):
                _order_within_day(list(told_together))
        mark_retellings(changes)
    if vague := [one for one in changes if one.earliest < one.latest and not one.repeats]:
        _place_vague(vague, seen)
    return sorted(seen, key=_by_place)


def _order_within_day(changes: list[Observation]) -> None:
    """Move an undated event before a dated one that it must precede: "Was started on X. Stopped it in May".

    Notes have no time of day, so those of one day take their turns by what they tell first.
    """
    if len(changes) == 1:
        return
    turns: dict[str, int] = {}
    for one in changes:
        one.turn = turns.setdefault(one.note_id, _USUAL_ORDER[one.event])
    for one, following in pairwise(sorted(changes, key=attrgetter("turn"))):
        starts_then_ends = one.event == "start" and following.event in ENDINGS
        if starts_then_ends or (one.event in ENDINGS and following.event == "restart"):
            _put_before(one, following)
    if return_to_it := next(filter(_is_new_attempt, changes), None):
        for one in changes:
            if one.event == "past":
                _put_before(one, return_to_it)


def _is_new_attempt(one: Observation) -> bool:
    if one.event != "start" or one.basis == BOUND:
        return one.event == "restart"
    return date.fromisoformat(one.note_date) - date.fromisoformat(one.day) <= _RECENT


def _put_before(one: Observation, other: Observation) -> None:
    if one.basis == BOUND and other.basis != BOUND and other.day <= one.day:
        one.day, one.stage = other.day, _FIRST
    elif one.basis == BOUND and one.event == "past":
        one.stage = _FIRST


def _place_vague(vague: list[Observation], seen: list[Observation]) -> None:
    """Move each date such as "in 2023" to the first day that it can mean and that fits the other notes."""
    for one in vague:
        if one.event in ENDINGS:
            _move_after_use(one, seen)
    if restarts := [one for one in vague if one.event == "restart"]:
        first_end = min((one.day for one in seen if one.event in ENDINGS and not one.repeats), default="")
        for one in restarts:
            if one.day < first_end <= one.latest and first_end < one.note_date:
                one.day = first_end


def _move_after_use(ending: Observation, seen: list[Observation]) -> None:
    for at in range(bisect_left(seen, ending.day, key=_by_note_date), len(seen)):
        one = seen[at]
        if one.note_date > ending.note_date:
            break
        if one.repeats or one is ending or one.day > ending.latest:
            continue
        if one.event == "restart" or one.event in ENDINGS:
            break
        is_earlier_note = one.note_date < ending.note_date
        if (one.event in STARTS and (is_earlier_note or one.basis != BOUND)) or (one.event in USES and is_earlier_note):
            ending.day = max(ending.day, one.day)
