"""What a model says of a candidate, and how the encoder's scores become that."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from medtrail.labels import CATEGORIES, CATEGORY_OF, ENDINGS, EVENTS, KINDS, REASONS, STATUS_OF, STATUSES
from medtrail.model.windows import Window
from medtrail.names.candidate import LISTED, Candidate
from medtrail.text.document import Document

# The columns of the encoder's scores. The first of KIND means "no mention".
KIND = slice(0, 1 + len(KINDS))
EVENT = slice(KIND.stop, KIND.stop + len(EVENTS))
REASON = slice(EVENT.stop, EVENT.stop + len(REASONS))
EVENT_STATUS = np.array([[STATUS_OF[event] == status for status in STATUSES] for event in EVENTS], np.float32)
REASON_CATEGORY = np.array([[CATEGORY_OF[reason] == name for name in CATEGORIES] for reason in REASONS], np.float32)
_LONGEST_REASON = 14

Scores = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Decision:
    """A candidate taken as a mention. A model leaves empty what it cannot predict."""

    candidate: Candidate
    kind: str
    event: str
    status: str
    confidence: float | None = None
    reason: str = ""
    reason_category: str = ""
    reason_tokens: tuple[int, int] | None = None


class Model(Protocol):
    """Anything that decides on candidates."""

    name: str

    def decide(self, document: Document, candidates: list[Candidate]) -> list[Decision]:
        """Return a decision for each candidate that is a mention, in order."""
        ...


def decode(window: Window, scores: Scores, pointers: Scores) -> list[Decision]:
    """Read decisions from `scores` (targets x labels) and `pointers` (targets x 2 x positions)."""
    kinds, events = softmax(scores[:, KIND]), softmax(scores[:, EVENT])
    statuses = events @ EVENT_STATUS
    decisions = []
    for row, candidate in enumerate(window.candidates):
        is_mention = 1 - float(kinds[row, 0])
        if is_mention < 0.5:
            continue
        # The likeliest status first, then its likeliest event: "stop" and "past" must not split their vote.
        status = int(statuses[row].argmax())
        event = EVENTS[int((events[row] * EVENT_STATUS[:, status]).argmax())]
        settled = candidate.source == LISTED or candidate.concept.kind == "unnamed"
        kind = candidate.concept.kind if settled else KINDS[int(kinds[row, 1:-1].argmax())]
        if kind == "unnamed" and event not in ENDINGS:
            continue
        reason, tokens = "", None
        if event in ENDINGS:
            reasons = softmax(scores[row, REASON])
            reason = REASONS[int((reasons * REASON_CATEGORY[:, (reasons @ REASON_CATEGORY).argmax()]).argmax())]
            tokens = _reason_tokens(window, pointers[row], reason) if reason != "unknown" else None
        confidence = round(is_mention * float(statuses[row, status]), 3)
        category = CATEGORY_OF.get(reason, "")
        decisions.append(Decision(candidate, kind, event, STATUSES[status], confidence, reason, category, tokens))
    return decisions


def softmax(scores: Scores) -> Scores:
    """Return probabilities along the last axis."""
    powers: Scores = np.exp(scores - scores.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def _reason_tokens(window: Window, pointers: Scores, reason: str) -> tuple[int, int] | None:
    """Return the likeliest run of words. Position 0 stands for a reason that is implied and has no words."""
    spans = pointers[0][:, None] + pointers[1][None, :]
    firsts, stops = np.array(window.tokens).T
    lengths = stops[None, :] - firsts[:, None]
    allowed = (lengths > 0) & (lengths <= _LONGEST_REASON)
    allowed[0, :] = allowed[:, 0] = False
    allowed[0, 0] = reason in ("completed", "switch", "patient_choice") or not allowed.any()
    first, last = divmod(int(np.where(allowed, spans, -np.inf).argmax()), len(firsts))
    return (int(firsts[first]), int(stops[last])) if first else None
