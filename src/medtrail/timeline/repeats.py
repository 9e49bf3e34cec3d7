"""Find the starts and stops that a note only copies or tells again, and point each to its first telling."""

from bisect import bisect_left, insort
from collections import defaultdict
from datetime import date, timedelta
from itertools import groupby
from operator import attrgetter

from medtrail.timeline.observation import BOUND, CHANGES, STARTS, STOPS, USES, Observation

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

    A sentence is a copy if the note before held it too, or if an earlier note did and it is unlikely to be news.
    """
    words = {one: " ".join(one.sentence.lower().split()) for one in changes if one.sentence}
    if len(set(words.values())) == len(words):
        return
    last_listed = max((one.note_date for one in seen if one.event in USES), default="")
    earlier: dict[tuple[str, str], Observation] = {}
    previous: dict[tuple[str, str], Observation] = {}
    for _, told_together in groupby(seen, attrgetter("note_date")):
        current: dict[tuple[str, str], Observation] = {}
        for one in told_together:
            if one.event in CHANGES and one.sentence:
                key = (one.event, words[one])
                one.repeats = previous.get(key)
                if not one.repeats and key in earlier and _is_old_news(one, last_listed):
                    one.repeats = earlier[key]
                current.setdefault(key, one.repeats or one)
        earlier.update(current)
        if current and any(one.reason == "completed" for one in current.values()):
            earlier.clear()  # the next course may well be written up in the same words
        previous = current


def _is_old_news(one: Observation, last_listed: str) -> bool:
    """An order, or a stop "today", can rightly come again in the same words, but not if use simply goes on."""
    if len(one.sentence.split()) < _SHORTEST_COPY:
        return False
    if one.event in STARTS:
        return one.is_report or (one.event == "start" and not one.planned)
    return one.is_report or (one.event in STOPS and one.note_date < last_listed)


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
