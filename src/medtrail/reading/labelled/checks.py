"""The checks that every label passes, whichever format it came in."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from medtrail.errors import MedtrailError
from medtrail.labels import ENDINGS, EVENTS, KINDS, REASONS
from medtrail.reading.documents import TOO_LONG
from medtrail.reading.log import well_formed
from medtrail.records import NOTE_LIMIT, Label, LabelledNote, Note

_ONE_WORD = re.compile(r"[\w-]{1,30}")


def checked_label(
    text: str,
    place: str,
    start: Any,
    end: Any,
    kind: Any,
    event: Any,
    reason: Any = None,
    reason_start: Any = None,
    reason_end: Any = None,
    quoted: Any = None,
) -> Label:
    """Return a label, or fail naming `place`. `quoted` is the name as the file repeats it, if it does."""
    check_span(text, place, start, end, quoted)
    kind, event = _one_of(KINDS, kind, "kind", place), _one_of(EVENTS, event, "event", place)
    has_span = reason_start is not None or reason_end is not None
    if event not in ENDINGS:
        if reason or has_span:
            raise MedtrailError(f"{place}: the event {event} has a reason, which only stop, hold and past may have")
        return Label(start, end, kind, event)
    if has_span:
        check_span(text, f"{place}, reason", reason_start, reason_end)
    return Label(
        start, end, kind, event, _one_of(REASONS, reason or "unknown", "reason", place), reason_start, reason_end
    )


def check_span(text: str, place: str, start: Any, end: Any, quoted: Any = None) -> None:
    """Fail unless the offsets mark some words of the text, and the quoted ones if any."""
    if type(start) is not int or type(end) is not int:
        raise MedtrailError(f"{place}: start and end must be whole numbers")
    if not 0 <= start < end <= len(text):
        raise MedtrailError(f"{place}: offsets {start} to {end} are not a span of a text of {len(text)} characters")
    if text[start:end].isspace() or (isinstance(quoted, str) and quoted.split() != text[start:end].split()):
        raise MedtrailError(f"{place}: the text at offsets {start} to {end} is not the labelled one; was it edited?")


def checked_note(note: Note, labels: Iterable[Label], place: str) -> LabelledNote:
    """Return the note with its labels in order."""
    if len(note.text) > NOTE_LIMIT:
        raise MedtrailError(f"{place}: {TOO_LONG}")
    ordered = sorted(dict.fromkeys(labels), key=lambda label: (label.start, label.end))
    return LabelledNote(replace(note, text=well_formed(note.text)), tuple(ordered))


def _one_of(allowed: Sequence[str], value: Any, name: str, place: str) -> str:
    key = value.strip().lower().replace(" ", "_").replace("-", "_") if isinstance(value, str) else ""
    if key in allowed:
        return key
    shown = f" {value!r}" if key and _ONE_WORD.fullmatch(value) else ""  # anything longer may be note text
    problem = f"no {name}" if value in (None, "") else f"unknown {name}{shown}"
    raise MedtrailError(f"{place}: {problem}; use one of {', '.join(allowed)}")
