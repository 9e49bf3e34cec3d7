"""What a model says of a candidate, and how the encoder's scores become that."""

import heapq
import math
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
_STARTS_TRIED = 4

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
    decisions = []
    for row, odds in enumerate(np.exp(scores, dtype=np.float64).tolist()):
        candidate, kinds = window.candidates[row], odds[KIND]
        is_mention = 1 - kinds[0] / sum(kinds)
        if is_mention < 0.5:
            continue
        event, chance = _likeliest(EVENTS, odds[EVENT], STATUS_OF)
        settled = candidate.source == LISTED or candidate.concept.kind == "unnamed"
        kind = candidate.concept.kind if settled else KINDS[kinds.index(max(kinds[1:-1]), 1) - 1]
        reason, tokens = "", None
        if event in ENDINGS:
            reason, _ = _likeliest(REASONS, odds[REASON], CATEGORY_OF)
            tokens = _reason_tokens(window, pointers[row], reason) if reason != "unknown" else None
        elif kind == "unnamed":
            continue
        confidence, category = round(is_mention * chance, 3), CATEGORY_OF.get(reason, "")
        decisions.append(Decision(candidate, kind, event, STATUS_OF[event], confidence, reason, category, tokens))
    return decisions


def _likeliest(labels: tuple[str, ...], odds: list[float], group_of: dict[str, str]) -> tuple[str, float]:
    """Return the likeliest label of the likeliest group, and that group's probability.

    The group comes first, so that "stop" and "past" do not split their vote.
    """
    groups = dict.fromkeys(group_of.values(), 0.0)
    for label, odd in zip(labels, odds, strict=True):
        groups[group_of[label]] += odd
    group = max(groups, key=groups.__getitem__)
    _, label = max((odd, label) for label, odd in zip(labels, odds, strict=True) if group_of[label] == group)
    return label, groups[group] / sum(odds)


def _reason_tokens(window: Window, pointers: Scores, reason: str) -> tuple[int, int] | None:
    """Return the likeliest run of words. Position 0 stands for a reason that is implied and has no words."""
    (opening, closing), tokens = pointers.tolist(), window.tokens
    may_be_implied = reason in ("completed", "switch", "patient_choice")
    best, span = opening[0] + closing[0] if may_be_implied else -math.inf, None
    for first in heapq.nlargest(_STARTS_TRIED, range(1, len(tokens)), key=opening.__getitem__):
        for last in range(first, len(tokens)):
            if tokens[last][1] - tokens[first][0] > _LONGEST_REASON or window.words[last] in (".", ";"):
                break
            if opening[first] + closing[last] > best:
                best, span = opening[first] + closing[last], (tokens[first][0], tokens[last][1])
    return span
