"""What passes between the stages: a note going in, a mention coming out, and the labels of either."""

from dataclasses import dataclass, fields
from datetime import date

NOTE_LIMIT = 20_000_000  # characters


@dataclass(frozen=True, slots=True)
class Note:
    """One clinical note."""

    text: str
    note_id: str = ""
    patient_id: str = ""
    note_date: date | None = None


@dataclass(frozen=True, slots=True)
class Label:
    """What a person or a model says of the name at `text[start:end]`."""

    start: int
    end: int
    kind: str
    event: str
    reason: str = ""
    reason_start: int | None = None
    reason_end: int | None = None


@dataclass(frozen=True, slots=True)
class LabelledNote:
    """A note with all of its mentions labelled."""

    note: Note
    labels: tuple[Label, ...]


@dataclass(slots=True)
class Mention:
    """One row of output. Text that is unknown or does not apply is the empty string; dates are ISO text."""

    note_id: str
    patient_id: str
    note_date: str
    start: int
    end: int
    text: str
    kind: str
    drug: str
    rxcui: str
    drug_class: str
    event: str
    status: str
    planned: bool
    confidence: float | None
    reason: str
    reason_category: str
    reason_text: str
    switched_to: str
    dose: str
    event_date: str
    section: str
    sentence: str
    model: str


MENTION_COLUMNS = tuple(field.name for field in fields(Mention))
