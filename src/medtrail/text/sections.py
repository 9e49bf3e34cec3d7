"""Recognise headings, and name the sections that they open."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from medtrail.text.lines import is_blank_line

_MEDS = r"(?:medications?|medicines?|meds|drugs|prescriptions?|rx|supplements?)"
# The first pattern that matches a whole heading names its section.
_HEADINGS = {
    "allergies": r".*\b(?:allerg(?:y|ies)|intolerances|adverse (?:drug )?reactions|sensitivities)\b.*|all",
    "stopped_medications": r"(?:stop|discontinue|hold|pause)(?: taking.*| these.*| the following.*)|stopped"
    rf"|discontinued|(?:stopped|discontinued|held) {_MEDS}.*|{_MEDS} (?:to )?(?:stop|discontinue|held|hold).*",
    "past_medications": rf"(?:past|previous|prior|former|failed) (?:\w+ )?(?:{_MEDS}|therap\w+|treatments?)\b.*"
    rf"|{_MEDS} (?:tried|trials)",
    "discharge_medications": rf"(?:discharge|transfer|dc) {_MEDS}.*|{_MEDS} (?:on|at|upon) .*(?:discharge|transfer)"
    r"|tt[oa]s?",
    "medications": rf"(?:\w+ ){{0,3}}{_MEDS}(?: (?:on|at|prior|list|history|include|and|changes|given|started)\b.*)?"
    r"|dh|dhx|(?:start|continue|change how you|keep) tak(?:e|ing).*|continue these.*",
    "family_history": r"family (?:\w+ ){0,2}history|fhx?|family hx",
    "social_history": r"(?:social|personal) (?:\w+ ){0,2}history|shx?|social hx|habits",
    "past_history": r"(?:past|previous) (?:\w+ ){0,3}history|(?:medical|surgical|psychiatric) history|p[ms]hx?"
    r"|problem list",
    "history": r"(?:brief |interval |clinical )?history(?: of .*)?|hpi|hpc|subjective|present illness|chief complaints?"
    r"|cc|reason for .*|presenting complaint|indications?(?: for .*)?|(?:interval|overnight) events",
    "review_of_systems": r"review of (?:systems|symptoms)|ros",
    "examination": r"(?:physical |mental status |neurologic\w* )?exam(?:ination)?(?: on .*)?|objective"
    r"|vitals?(?: signs)?|o e|pe",
    "results": r"(?:pertinent )?(?:labs?|laboratory|results|investigations|imaging|diagnostic)(?: \w+){0,3}",
    "hospital_course": r"(?:\w+ ){0,2}(?:hospital|ed|department|clinical) course.*|course in .*",
    "procedure": r"(?:description of |details of )?(?:the )?(?:operative )?(?:procedures?|operation|technique)"
    r"(?: (?:in|performed|note|details?)\b.*)?|ana?esthesia|sedation|premedication",
    "diagnoses": r"(?:\w+ ){0,2}diagnos[ie]s",
    "plan": r"(?:\w+ )?(?:assessment|impressions?|plans?|recommendations?)"
    r"(?: (?:and )?(?:plans?|recommendations?|of \w+))?|a p|(?:discharge |patient )?instructions|disposition"
    r"|follow ?up(?: care)?|actions? for .*",
}
SECTIONS = ("", *_HEADINGS)
MEDICATION_LISTS = frozenset(name for name in SECTIONS if name.endswith("medications"))
_PATTERNS = {name: re.compile(pattern) for name, pattern in _HEADINGS.items()}
_LABEL = re.compile(r"[\s#*=]{0,6}([A-Za-z][A-Za-z/&,'() \t-]{0,60}?)[ *]{0,3}:")
_CAPITALS_LABEL = re.compile(r"(?<=[a-z\d.] )((?:[A-Z]{2,} ){0,3}[A-Z]{4,}|Allergies|Medications|Plan|Assessment):$")
_COLON = re.compile(r":(?<=[A-Znst]:)")
_PROSE = re.compile(r"\b(?:he|she|we|i|was|is|has|had|no|not|denies|with|any|takes?|stop|continue|all)\b")


@dataclass(frozen=True, slots=True)
class Heading:
    """Words at `start:end` that govern the text after them."""

    start: int
    end: int
    section: str
    opens_section: bool  # False for a line such as "These were stopped:", which only leads into a list


def find_headings(text: str, sentence_starts: list[int], breaks: list[tuple[int, int]]) -> list[Heading]:
    """Return the headings and the lead-ins of lists, in order."""
    paragraphs = {end for start, end in breaks if is_blank_line(text[start:end])}
    line_starts = {0, *(end for _, end in breaks)}
    starts = sorted({*sentence_starts, *_inner_starts(text, sentence_starts)})
    headings: list[Heading] = []
    section = ""
    for start, stop in zip(starts, [*starts[1:], len(text)], strict=True):
        if headings and start < headings[-1].end:
            continue
        sentence = text[start:stop].rstrip()
        end = start + len(sentence)
        label = _LABEL.match(sentence)
        name = None
        if label:
            name = _section_named(label[1])
            if (
                name is None
                and start in paragraphs
                and label[1].isupper()
                and section not in ("plan", "hospital_course")
            ):
                name = "" if len(label[1]) > 5 else None
        elif len(sentence) < 50 and start in line_starts and sentence[-1:] not in ".,":
            name = _bare_section(sentence) if stop < len(text) else None
        if name is not None:
            section = name
            headings.append(Heading(start, start + label.end() if label else end, section, True))
        elif sentence.endswith(":"):
            headings.append(Heading(start, end, section, False))
        elif (
            start in paragraphs
            and headings
            and not headings[-1].opens_section
            and text[headings[-1].end : start].strip()
        ):
            headings.append(Heading(start, start, section, True))  # the list is over
    return headings


def _inner_starts(text: str, sentence_starts: list[int]) -> Iterator[int]:
    """Find headings that flattening has left inside a sentence. "Discharge Medications:" holds none."""
    for colon in _COLON.finditer(text):
        match = _CAPITALS_LABEL.search(text, max(0, colon.start() - 60), colon.end())
        if not match:
            continue
        opening = sentence_starts[bisect_right(sentence_starts, match.start()) - 1]
        whole = _LABEL.fullmatch(text, opening, match.end())
        if not (whole and whole[1][0].isupper() and _section_named(whole[1])):
            yield match.start()


@lru_cache(maxsize=4096)
def _section_named(heading: str) -> str | None:
    words = " ".join(re.findall("[a-z]+", heading.lower()))
    return next((name for name, pattern in _PATTERNS.items() if pattern.fullmatch(words)), None)


def _bare_section(line: str) -> str | None:
    """Name the section of a line with no colon, which must not read as a statement or a list item."""
    if not line.lstrip("#*= ")[:1].isupper() or any(map(str.isdigit, line)):
        return None
    name = _section_named(line)
    words = line.lower()
    if "taking" in words:
        return name if words.endswith(("taking", "medications", "medicines")) else None
    if _PROSE.search(words) or (name in ("allergies", "history") and not line.isupper() and len(words.split()) > 1):
        return name if "present" in words else None
    return name
