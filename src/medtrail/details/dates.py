"""Read the dates and relative times that a sentence gives."""

import re
from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache

STATED, RELATIVE = "stated", "relative"

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_COUNTS = {
    **{word: n + 1 for n, word in enumerate("one two three four five six seven eight nine ten eleven twelve".split())},
    **{"a": 1, "an": 1, "a couple of": 2, "a couple": 2, "fourteen": 14, "fifteen": 15, "eighteen": 18, "twenty": 20},
}
_UNITS = {"d": "day", "w": "week", "f": "fortnight", "m": "month", "y": "year"}
_FRACTION_UNITS = {"7": "day", "52": "week", "12": "month"}  # 3/52 is three weeks in British notes
_DAYS_AWAY = {"yesterday": -1, "last night": -1, "tomorrow": 1, "day before yesterday": -2, "day after tomorrow": 2}

_MONTH = (
    r"(?P<month>january|february|march|april|may|june|july|august|september|october|november|december"
    r"|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b\.?)"
)
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(sorted(_COUNTS, key=len, reverse=True))})"
_UNIT = r"(?P<unit>days?|d|weeks?|wks?|fortnight|months?|mos?|years?|yrs?)"
_NO_AMOUNT = r"(?![/.,-]?\d|\s*(?:mg|mcg|g|iu|units?|ml|tabs?|tablets?)\b)"
_LEAD = r"(?:in|since|until|till|from|during|of|around|early|late|mid|to|through|by)[\s-]+"
# Where two forms overlap, the first wins. A form's date is the group `it` where it has one.
_FORMS = [
    re.compile(rf"(?<![\w/.]){form}(?!\w)", re.IGNORECASE)
    for form in (
        rf"{_YEAR}[/-](?P<month>\d\d?)[/-](?P<day>\d\d?)",
        rf"(?P<first>\d\d?)(?P<mark>[/.-])(?P<second>\d\d?)(?P=mark)(?P<year>(?:19|20)?\d\d){_NO_AMOUNT}",
        rf"{_DAY}(?:\s+of)?[\s-]+{_MONTH},?[\s-]+{_YEAR}",
        rf"{_DAY}-{_MONTH}-(?P<year>\d\d)",
        rf"{_MONTH}\s+{_DAY},?\s+{_YEAR}",
        rf"{_MONTH},?\s+(?:of\s+)?{_YEAR}",
        rf"(?P<month>\d\d?)/{_YEAR}{_NO_AMOUNT}",
        r"(?P<count>\d\d?)/(?P<fraction>7|52|12)\s+(?P<back>ago)",
        rf"(?:on|since|until|from)\s+(?:the\s+)?(?P<it>{_DAY}(?:\s+of)?\s+{_MONTH})",
        rf"(?:on|since|until|from)\s+(?P<it>{_MONTH}\s+{_DAY})",
        r"(?:on|since|until|stopped|started|held|discontinued)\s+(?P<it>(?!2/2\b)(?P<first>\d\d?)/(?P<second>\d\d?))"
        + _NO_AMOUNT,
        rf"(?:{_LEAD}|last\s+|this\s+)(?P<it>{_MONTH})",
        rf"{_LEAD}(?P<it>{_YEAR})(?=\s*[-–]\s*(?:19|20)\d\d\b|{_NO_AMOUNT})",
        rf"(?<=(?:19|20)\d\d[-–]){_YEAR}",
        rf"{_COUNT}[\s-]*{_UNIT}\s+(?P<back>ago|back)",
        rf"in\s+{_COUNT}\s*{_UNIT}(?P<ahead>)",
        r"(?<!the )(?:(?P<back>last)|(?P<ahead>next))\s+(?P<unit>week|month|year)",
        rf"(?:on|last|since|next|this)\s+(?P<it>(?P<weekday>{'|'.join(_WEEKDAYS)}))",
        r"(?P<named>day (?:before yesterday|after tomorrow)|yesterday|last night|tomorrow|today|tonight"
        r"|this (?:morning|afternoon|evening|am))",
    )
]
_ANY_DATE = re.compile(  # a quick test, on lower case, that spares most sentences the forms
    rf"\b(?:\d+(?:/\d|[.-]\d\d?[.-]\d\d)|(?:19|20)\d\d\b|{_MONTH}|ago|back|last|next|this [mae]|to(?:day|mor|ni)|yester"
    rf"|{'|'.join(_WEEKDAYS)}|in\s+{_COUNT}\s*{_UNIT})"
)
_NUMERIC = re.compile(r"(?<![\d/])(\d\d?)[/-](\d\d?)[/-](?:19|20)?\d\d\b")
_BRITISH = re.compile(
    r"\b(?:bd|tds|qds|mane|nocte|GP|NHS|TTO)\b|(?i:paracetamol|[a-z]aemia|haem[oa]|oedema|diarrhoea|oesophag|paediatr"
    r"|tumour|mg od\b|yours sincerely)"
)


@dataclass(frozen=True, slots=True)
class DatePhrase:
    """The words at `start:end`, and the first day that they can mean."""

    start: int
    end: int
    date: date
    basis: str  # STATED or RELATIVE
    precision: str  # day, week, month or year


def find_dates(text: str, note_date: date | None, *, day_first: bool = False, ahead: bool = False) -> list[DatePhrase]:
    """Return the date phrases of a sentence, in order.

    Phrases that need the note's date are left out without it. `day_first` settles 03/02/2024, and `ahead` whether
    "in March" or "on Monday" is the coming one or the last one.
    """
    if not _ANY_DATE.search(text.lower()):
        return []
    taken: list[tuple[int, int]] = []
    phrases = []
    for form in _FORMS:
        for match in form.finditer(text):
            start, end = match.span("it" if "it" in form.groupindex else 0)
            if any(start < other_end and other_start < end for other_start, other_end in taken):
                continue
            taken.append((start, end))
            parts = {name: value.lower() for name, value in match.groupdict().items() if value is not None}
            coming = match[0].lower().startswith("next") or (
                ahead and not match[0].lower().startswith(("last", "since"))
            )
            try:
                if resolved := _resolve(parts, note_date, day_first, coming):
                    phrases.append(DatePhrase(start, end, *resolved))
            except (ValueError, OverflowError):  # 13/45/2020 is no date
                continue
    return sorted(phrases, key=lambda phrase: phrase.start)


@lru_cache(maxsize=1)
def writes_day_first(note: str) -> bool:
    """Tell how a note writes dates: by one that can be read only one way, or else by British usage."""
    for first, second in _NUMERIC.findall(note):
        if (int(first) > 12) != (int(second) > 12):
            return int(first) > 12
    return bool(_BRITISH.search(note))


def _resolve(parts: dict[str, str], today: date | None, day_first: bool, ahead: bool) -> tuple[date, str, str] | None:
    if parts.keys() & {"year", "month", "first"}:
        return _calendar_date(parts, today, day_first, ahead)
    if today is None:
        return None
    if "named" in parts:
        days = _DAYS_AWAY.get(parts["named"], 0)
        return today + timedelta(days), RELATIVE if days else STATED, "day"
    if "weekday" in parts:
        days = _WEEKDAYS.index(parts["weekday"]) - today.weekday()
        return today + timedelta((days % 7 or 7) if ahead else -(-days % 7 or 7)), RELATIVE, "day"
    if "ahead" in parts and not ahead:  # "the rash cleared in two days"
        return None
    count = (_COUNTS.get(parts.get("count", "a")) or int(parts["count"])) * (-1 if "back" in parts else 1)
    unit = _FRACTION_UNITS[parts["fraction"]] if "fraction" in parts else _UNITS[parts["unit"][0]]
    if unit in ("month", "year"):
        year, month = divmod(today.year * 12 + today.month - 1 + count * (12 if unit == "year" else 1), 12)
        return date(year, month + 1, min(today.day, monthrange(year, month + 1)[1])), RELATIVE, unit
    days = {"day": 1, "week": 7, "fortnight": 14}[unit]
    return today + timedelta(count * days), RELATIVE, "day" if unit == "day" else "week"


def _calendar_date(
    parts: dict[str, str], today: date | None, day_first: bool, ahead: bool
) -> tuple[date, str, str] | None:
    if "first" in parts:
        month, day = int(parts["first"]), int(parts["second"])
        if month > 12 or (day <= 12 and (day_first or parts.get("mark") == ".")):
            month, day = day, month
    else:
        name = parts.get("month", "1")
        month, day = int(name) if name.isdigit() else _MONTHS.index(name[:3]) + 1, int(parts.get("day", 1))
    precision = "day" if parts.keys() & {"first", "day"} else "month" if "month" in parts else "year"
    if "year" in parts:
        year = int(parts["year"])
        if year < 100:
            year += 2000 if year + 2000 <= (today.year + 1 if today else 2049) else 1900
    elif today is None:
        return None
    else:
        now = (today.month, today.day if precision == "day" else 1)
        year = today.year + ((month, day) < now if ahead else -((month, day) > now))
    return date(year, month, day), STATED, precision
