"""Read the dose that stands with a name."""

import re

_NUMBER = r"(?:\d+(?:[.,]\d+)*|\.\d+)"
_UNIT = (
    r"(?:(?:mg|mcg|[uµμ]g|gm?|(?:milli|micro)?grams?|(?:million |international )?units?|iu|u|meq|mmol|ml|cc|ng)\b|%)"
    r"(?!\s?/\s?(?:dl|l)\b)"
)
_PER = r"(?:\s?/\s?(?:kg|m2|m²|m\^2|\d*\s?ml|hr?|hour|min|day|d|dose|week)\b)*"
_AMOUNT = rf"{_NUMBER}(?:(?:\s?{_UNIT})?\s?[/–-]\s?{_NUMBER}){{0,3}}[\s-]{{0,2}}{_UNIT}{_PER}"
_FILLER = (
    r"(?:[\s,:()\[\]®-]|\b(?:at|a|an|the|of|with|in|dose|doses|dosage|total|daily|was|is|were|be|will|has|been|to|up|down|back"
    r"|started|given|added|increased|decreased|reduced|raised|lowered|titrated|tapered|continued|restarted|resumed|oral|orally"
    r"|po|iv|im|sc|intravenous|intravenously|tablets?|tabs?|capsules?|caps?|injection|infusion|patch|cream|ointment|er|xr|xl|sr"
    r"|hcl|sodium|about|approximately)\b)"
)
_ALIAS = r"(?:\s?\([A-Za-z][A-Za-z ,-]{0,30}\))?"
_FREQUENCY = (
    r"(?:p\.?o|i\.?v|[bt]\.?i\.?d|q\.?(?:i\.?d|d|h\.?s|a\.?m|\d+)|[ob]d|tds|daily|nightly|once|twice|nocte|mane)\b"
)
_AFTER = re.compile(
    rf"{_ALIAS}{_FILLER}{{0,20}}+(?:(?:from\s+)?{_NUMBER}(?:\s?{_UNIT}{_PER})?(?:\s+[a-z.]+){{0,3}}?\s*(?:\bto\b|->|→)\s*"
    rf"(?=\d))?(?P<dose>{_AMOUNT}|{_NUMBER}(?:/{_NUMBER})?(?=\s{_FREQUENCY}))(?P<of_next>\s+of\s)?",
    re.IGNORECASE,
)
_BEFORE = re.compile(
    rf"(?<![\w./-])(?P<dose>{_AMOUNT})(?:\s+(?:daily|of|iv|po|im|oral|intravenous|doses?|tablets?)){{0,3}}\s+$",
    re.IGNORECASE,
)
_DIGIT = re.compile(r"\d")
_REACH = 90


def find_dose(text: str, start: int, end: int, earliest: int, latest: int) -> tuple[str, int]:
    """Return the dose of the name at `start:end`, or "", and the offset up to which the text is used.

    The dose lies within `earliest:latest`. Of a change ("from 10 to 20 mg"), it is the new one.
    """
    after = _AFTER.match(text, end, min(latest, end + _REACH))
    if after and not after["of_next"]:
        return " ".join(after["dose"].split()), after.end()
    earliest = max(earliest, start - _REACH // 2)
    before = _DIGIT.search(text, earliest, start) and _BEFORE.search(text, earliest, start)
    return " ".join(before["dose"].split()) if before else "", end
