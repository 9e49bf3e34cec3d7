"""Place observations in time, and say how well each one's date is known."""

import re
from calendar import monthrange
from collections.abc import Iterable
from dataclasses import replace
from datetime import date, timedelta
from functools import lru_cache

from medtrail.details.dates import find_dates
from medtrail.timeline.observation import CHANGES, RELATIVE, STATED, Observation

_SLACK = {"day": 1, "week": 5, "month": 20, "year": 183}  # days by which "two weeks ago" and the like may be out
_SINCE = re.compile(r"\bsince\b", re.IGNORECASE)
_MOST_DAYS, _MOST_WEEKS = 10, 12  # that people count back
_ANY_DAY = date(2024, 12, 31)


def add_dates(seen: Iterable[Observation]) -> list[Observation]:
    """Fill in each observation's day and basis. "On it since May" also gives a start, which is added."""
    dated = []
    for one in seen:
        one.day = one.earliest = one.latest = one.note_date
        if one.event in CHANGES:
            if one.event_date and one.event_date != one.note_date:
                _use_own_date(one)
            elif one.event_date or one.planned:
                one.basis = STATED
        elif one.event == "continue" and "" < one.event_date < one.note_date and _SINCE.search(one.sentence):
            dated.append(start := replace(one, event="start", planned=False))
            _use_own_date(start)
        dated.append(one)
    return dated


def _use_own_date(one: Observation) -> None:
    day = date.fromisoformat(one.event_date)
    one.basis, one.precision = _wording(one, day)
    earliest, latest = _window(day, one.basis, one.precision)
    one.day, one.earliest = one.event_date, earliest.isoformat()
    one.latest = min(latest.isoformat(), one.note_date) if one.day < one.note_date else latest.isoformat()


def _wording(one: Observation, day: date) -> tuple[str, str]:
    """Return the basis and precision of the phrase that gave a date."""
    today = date.fromisoformat(one.note_date)
    basis, precision = _from_shape(day, today)
    # Reading a sentence's dates is slow, and needless where it holds the very words that the shape suggests.
    if not one.sentence or (basis == RELATIVE and f"{precision}s ago" in one.sentence):
        return basis, precision
    wordings = _wordings(one.sentence)
    if len(wordings) == 1:
        return wordings[0]
    for day_first in (False, True):
        for phrase in find_dates(one.sentence, today, day_first=day_first, ahead=day > today):
            if phrase.date == day:
                return phrase.basis, phrase.precision
    return STATED, "day"


@lru_cache(maxsize=1 << 14)
def _wordings(sentence: str) -> tuple[tuple[str, str], ...]:
    """Most sentences have one date, whose wording does not depend on the note, and many are copies."""
    return tuple({(phrase.basis, phrase.precision) for phrase in find_dates(sentence, _ANY_DAY, ahead=True)})


def _from_shape(day: date, today: date) -> tuple[str, str]:
    """Guess the wording without the sentence: "in March" gives a first, and "two weeks ago" the note's weekday."""
    days = abs((today - day).days)
    if day.day == 1:
        return STATED, "year" if day.month == 1 and days > 31 else "month"
    if day.day == today.day:
        return RELATIVE, "year" if day.month == today.month else "month"
    if days % 7 == 0 and days <= 7 * _MOST_WEEKS:
        return RELATIVE, "week"
    return RELATIVE if days <= _MOST_DAYS else STATED, "day"


def _window(day: date, basis: str, precision: str) -> tuple[date, date]:
    if basis == RELATIVE:
        slack = timedelta(_SLACK[precision])
        return max(day, date.min + slack) - slack, min(day, date.max - slack) + slack
    if precision == "year":
        return day, day.replace(month=12, day=31)
    return day, day.replace(day=monthrange(day.year, day.month)[1]) if precision == "month" else day
