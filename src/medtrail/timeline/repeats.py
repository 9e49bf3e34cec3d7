"""Find the starts and stops that a note only copies or tells again, and point each to its first telling."""

from bisect import bisect_left, insort
from collections import defaultdict
from datetime import date, timedelta
from itertools import groupby
from operator import attrgetter

from medtrail.timeline.observation import BOUND, CHANGES, Observation

_SHORTEST_COPY = 4  # words; a shorter sentence is written again by chance
# The events that a later telling may stand for: a second "start" may be a restart, but a restart is not the start.
_MAY_RETELL = {
    "start": ("start", "restart"),
    "restart": ("restart",),
    "stop": ("stop", "past"),
    "past": ("stop", "past"),
    "hold": ("hold",),
}
_by_day = attrgetter("day")


def mark_copies(seen: list[Observation], changes: list[Observation]) -> None:
    """Find sentences that are copied forward, whose "today" and "two weeks ago" belong to the first note.

    An order can rightly be given again in the same words, so it is a copy only if the note before held it too.
    """
    words = {one: " ".join(one.sentence.lower().split()) for one in changes if one.sentence}
    if len(set(words.values())) == len(words):
        return
    stories: dict[tuple[str, str], Observation] = {}
    previous: dict[tuple[str, str], Observation] = {}
    for _, told_together in groupby(seen, attrgetter("note_date")):
        current: dict[tuple[str, str], Observation] = {}
        for one in told_together:
            if one.event in CHANGES and one.sentence:
                key = (one.event, words[one])
                one.repeats = previous.get(key) or stories.get(key)
                current.setdefault(key, one.repeats or one)
        for key, one in current.items():
            if one.reason == "completed":
                stories.clear()  # the next course may well be written up in the same words
                break
            if one.is_report and key[1].count(" ") + 1 >= _SHORTEST_COPY:
                stories[key] = one
        previous = current


def mark_retellings(changes: list[Observation]) -> None:
    """Take "stopped in March" for the stop that another note dates more exactly, or as well, within March."""
    dated = [one for one in changes if one.basis != BOUND]
    if len(dated) < 2:
        return
    firsts: dict[str, list[Observation]] = defaultdict(list)
    for one in sorted(dated, key=_vagueness):
        for event in _MAY_RETELL[one.event]:
            one.repeats = one.repeats or _twin(one, firsts[event])
        if not one.repeats:
            insort(firsts[one.event], one, key=_by_day)


def _twin(one: Observation, firsts: list[Observation]) -> Observation | None:
    at = bisect_left(firsts, one.earliest, key=_by_day)
    is_twin = at < len(firsts) and firsts[at].day <= one.latest and firsts[at].note_date != one.note_date
    return firsts[at] if is_twin else None


def _vagueness(one: Observation) -> timedelta:
    return date.fromisoformat(one.latest) - date.fromisoformat(one.earliest)
