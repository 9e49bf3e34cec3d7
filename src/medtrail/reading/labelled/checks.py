"""The checks that every label passes, whichever format it came in."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from medtrail.errors import MedtrailError
from medtrail.labels import ENDINGS, EVENTS, KINDS, REASONS
from medtrail.reading.files import TOO_LONG
from medtrail.reading.log import well_formed
from medtrail.reading.tables.dates import DateColumn
from medtrail.reading.tables.rows import Row, Table, column_key
from medtrail.records import NOTE_LIMIT, Label, LabelledNote, Note

_ONE_WORD = re.compile(r"[\w-]{1,30}")


class NoteFields:
    """Reads a labelled note's text, id, patient and date from a table's rows."""

    def __init__(self, table: Table, date_order: str | None) -> None:
        names = ("text", "note_id", "patient_id", "note_date")
        self._text, self._id, self._patient, day = (table.find_column(name) or name for name in names)
        self._dates = DateColumn(table, day, date_order)
        self._id_prefix = f"{Path(table.name).name}:"

    def without_text(self, row: Row) -> Note:
        """Return the row's note with an empty text. One with no id is named after its place."""
        note_id = row.text(self._id) or f"{self._id_prefix}{row.number}"
        return Note("", well_formed(note_id), well_formed(row.text(self._patient)), self._dates.read(row))

    def note(self, row: Row) -> Note:
        """Return the row's note."""
        if not isinstance(text := row.get(self._text), str):
            raise MedtrailError(f"{row.place}: text must be a string")
        return replace(self.without_text(row), text=text)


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
    kind, event = one_of(KINDS, kind, "kind", place), one_of(EVENTS, event, "event", place)
    has_span = reason_start is not None or reason_end is not None
    if event not in ENDINGS:
        if reason or has_span:
            raise MedtrailError(f"{place}: the event {event} has a reason, which only stop, hold and past may have")
        return Label(start, end, kind, event)
    if has_span:
        check_span(text, f"{place}, reason", reason_start, reason_end)
    return Label(
        start, end, kind, event, one_of(REASONS, reason or "unknown", "reason", place), reason_start, reason_end
    )


def is_reason_text(kind: Any) -> bool:
    """Tell whether a span in an annotation tool marks the words of a reason, and not a mention."""
    return isinstance(kind, str) and column_key(kind) == "reasontext"


def reason_span(text: str, linked: list[tuple[str, Any, Any, Any]]) -> tuple[int | None, int | None]:
    """Check the place, offsets and words of each ReasonText of a mention, and return the offsets of the first."""
    for span in linked:
        check_span(text, *span)
    return min(((start, end) for _, start, end, _ in linked), default=(None, None))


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


def one_of(allowed: Sequence[str], value: Any, name: str, place: str) -> str:
    """Return a value in its usual spelling, or fail naming what is allowed."""
    key = value.strip().lower().replace(" ", "_").replace("-", "_") if isinstance(value, str) else ""
    if key in allowed:
        return key
    shown = f" {value!r}" if key and _ONE_WORD.fullmatch(value) else ""  # anything longer may be note text
    problem = f"no {name}" if value in (None, "") else f"unknown {name}{shown}"
    problem = f"more than one {name}" if isinstance(value, list) else problem
    raise MedtrailError(f"{place}: {problem}; use one of {', '.join(allowed)}")
