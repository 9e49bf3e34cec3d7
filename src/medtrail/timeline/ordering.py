"""Put one patient's observations of one drug in the order in which things happened."""

from bisect import bisect_left, bisect_right
from datetime import date, timedelta
from itertools import groupby, pairwise
from operator import attrgetter

from medtrail.labels import ENDINGS
from medtrail.timeline.observation import BOUND, CHANGES, STARTS, USES, Observation, same_direction

_RECENT = timedelta(days=31)
_SHORTEST_COPY = 4  # words; a shorter sentence is written again by chance
_by_note_date = attrgetter("note_date")


def in_time_order(seen: list[Observation]) -> list[Observation]:
    """Take dated observations in the order of the notes; mark the repeated ones, and sort all by their day."""
    changes = [one for one in seen if one.event in CHANGES]
    if len(changes) > 1:
        _mark_copies(seen)
        changes = [one for one in changes if not one.repeats]
        for _, told_together in groupby(changes, _by_note_date):
            _order_within_note(list(told_together))
        _mark_retellings(changes)
    for change in changes:
        if change.earliest < change.latest and not change.repeats:
            _place_vague(change, seen)
    return sorted(seen, key=_place) if changes else seen


def _place(one: Observation) -> tuple[str, bool, bool, str, bool]:
    # A list of medications is read after its day's changes, and a plan after the history.
    return one.day, not one.precedes, one.event not in CHANGES, one.note_date, one.planned


def _mark_copies(seen: list[Observation]) -> None:
    """Find sentences that are copied forward, whose "today" and "two weeks ago" belong to the first note.

    An order can rightly be given again in the same words, so it is a copy only if the note before held it too.
    """
    stories: dict[tuple[str, str], Observation] = {}
    previous: dict[tuple[str, str], Observation] = {}
    for _, told_together in groupby(seen, _by_note_date):
        current = {}
        for one in told_together:
            if one.event not in CHANGES or not one.sentence:
                continue
            words = one.sentence.lower().split()
            key = (one.event, " ".join(words))
            one.repeats = previous.get(key) or stories.get(key)
            current.setdefault(key, one.repeats or one)
        stories.update(
            (key, one) for key, one in current.items() if one.is_report and key[1].count(" ") >= _SHORTEST_COPY - 1
        )
        if any(one.reason == "completed" for one in current.values()):
            stories.clear()  # the next course may well be written up in the same words
        previous = current


def _order_within_note(changes: list[Observation]) -> None:
    """Move an undated event before a dated one that it must precede: "Was started on X. Stopped it in May"."""
    for one, following in pairwise(changes):
        starts_then_ends = one.event == "start" and following.event in ENDINGS
        if starts_then_ends or (one.event in ENDINGS and following.event == "restart"):
            _put_before(one, following)
    for one in changes:
        if one.event == "past" and (return_to_it := next(filter(_is_new_attempt, changes), None)):
            _put_before(one, return_to_it)


def _is_new_attempt(one: Observation) -> bool:
    if one.event != "start" or one.basis == BOUND:
        return one.event == "restart"
    return date.fromisoformat(one.note_date) - date.fromisoformat(one.day) <= _RECENT


def _put_before(one: Observation, other: Observation) -> None:
    if one.basis == BOUND and other.basis != BOUND and other.day <= one.day:
        one.day, one.precedes = other.day, True
    elif one.basis == BOUND and one.event == "past":
        one.precedes = True


def _mark_retellings(changes: list[Observation]) -> None:
    """Take "stopped in March" for the stop that another note dates more exactly, or as well, within March."""
    firsts: list[Observation] = []
    for one in sorted((one for one in changes if one.basis != BOUND), key=_vagueness):
        twins = (
            first
            for first in firsts
            if one.earliest <= first.day <= one.latest
            and first.note_date != one.note_date
            and same_direction(one, first)
        )
        one.repeats = next(twins, None)
        if not one.repeats:
            firsts.append(one)


def _vagueness(one: Observation) -> timedelta:
    return date.fromisoformat(one.latest) - date.fromisoformat(one.earliest)


def _place_vague(change: Observation, seen: list[Observation]) -> None:
    """Move a date such as "in 2023" to the first day that it can mean and that fits the other notes."""
    if change.event == "restart":
        ends = [one.day for one in seen if one.event in ENDINGS and one.note_date <= change.note_date]
        if ends and change.day < min(ends) <= change.latest:
            change.day = min(ends)
    elif change.event in ENDINGS:
        first = bisect_left(seen, change.day, key=_by_note_date)
        last = bisect_right(seen, change.note_date, key=_by_note_date)
        for one in seen[first:last]:
            if one.repeats or one is change or one.day > change.latest:
                continue
            if one.event == "restart" or one.event in ENDINGS:
                break
            if one.event in STARTS or (one.event in USES and one.note_date < change.note_date):
                if one.basis != BOUND or one.note_date < change.note_date:
                    change.day = max(change.day, one.day)
