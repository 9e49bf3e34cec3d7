"""A mention as the timeline sees it: what a note says of a drug, and where that lies in time."""

from dataclasses import dataclass, fields

from medtrail.labels import ENDINGS

STARTS = frozenset({"start", "restart"})
USES = frozenset({"continue", "increase", "decrease"})
STOPS = ENDINGS - {"hold"}
CHANGES = STARTS | ENDINGS
# A denial makes no episode, but it can contradict one. The other events say nothing of lasting use by the patient.
FOLDED_EVENTS = CHANGES | USES | {"not_taken"}
FOLDED_KINDS = frozenset({"drug", "supplement", "class"})

STATED, RELATIVE, BOUND = "stated", "relative", "bound"
NEVER = "9999-12-31"
NO_REASON = ("", "unknown")


@dataclass(slots=True, eq=False)
class Observation:
    """The fields up to `sentence` are the mention's. Dates are ISO text, which sorts as dates do."""

    patient_id: str
    note_date: str
    note_id: str
    start: int
    drug: str
    event: str
    planned: bool
    event_date: str
    reason: str
    reason_text: str
    switched_to: str
    kind: str
    rxcui: str
    drug_class: str
    text: str
    sentence: str

    day: str = ""  # where it is placed in time
    basis: str = BOUND
    precision: str = "day"
    earliest: str = ""  # with `latest`, the days that a date such as "in March" can mean
    latest: str = ""
    stage: int = 2  # with `turn`, its place among the events of its day
    turn: int = 0
    repeats: "Observation | None" = None  # the first telling, if this one is copied or retold

    @property
    def is_now(self) -> bool:
        """Whether the note orders the event, or says that it happens on the note's own day."""
        return self.basis == STATED and self.earliest == self.note_date

    @property
    def is_report(self) -> bool:
        """Whether the event is told after the fact, and so may be an old story."""
        return not self.planned and not self.is_now


_NAMES = [field.name for field in fields(Observation)]
MENTION_FIELDS = tuple(_NAMES[: _NAMES.index("sentence") + 1])
