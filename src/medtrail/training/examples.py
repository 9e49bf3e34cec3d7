"""Pair a note's windows with what the model should say of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from medtrail.labels import EVENTS, KINDS, REASONS
from medtrail.model.decision import EVENT, KIND, REASON
from medtrail.model.windows import Reach, Window, make_windows
from medtrail.names.candidate import Candidate
from medtrail.names.finder import NameFinder
from medtrail.records import Label
from medtrail.text.document import Document

UNKNOWN_SPAN = -100


@dataclass(frozen=True, slots=True)
class Labelling:
    """One reader's labels, complete for the text at `start:end`."""

    labels: Sequence[Label]
    start: int
    end: int


@dataclass(slots=True)
class Example:
    """A window and its answers."""

    window: Window
    answers: NDArray[np.float32]  # targets x labels: a distribution for each head, or zeros where it has no answer
    spans: NDArray[np.int64]  # targets x 2: the first and last position of the reason's words
    names: list[str]  # each target as written


def make_examples(text: str, labellings: Sequence[Labelling], finder: NameFinder, reach: Reach) -> list[Example]:
    """Return an example for each window. Where several readers labelled a name, its answer is their mean."""
    document = Document(text)
    examples = []
    for window in make_windows(document, finder.find(document), reach):
        answers = np.zeros((len(window.targets), REASON.stop), np.float32)
        spans = np.full((len(window.targets), 2), UNKNOWN_SPAN)
        for row, candidate in enumerate(window.candidates):
            for label in _votes(document, candidate, labellings):
                answers[row, KIND.start + (1 + KINDS.index(label.kind) if label else 0)] += 1
                if label:
                    answers[row, EVENT.start + EVENTS.index(label.event)] += 1
                if label and label.reason:
                    answers[row, REASON.start + REASONS.index(label.reason)] += 1
                    spans[row] = _reason_positions(document, window, label)
        for head in (KIND, EVENT, REASON):
            answers[:, head] /= np.maximum(answers[:, head].sum(1, keepdims=True), 1)
        names = [" ".join(document.words[candidate.first : candidate.stop]) for candidate in window.candidates]
        examples.append(Example(window, answers, spans, names))
    return examples


def _votes(document: Document, candidate: Candidate, labellings: Sequence[Labelling]) -> list[Label | None]:
    start, end = document.starts[candidate.first], document.ends[candidate.stop - 1]
    return [
        next((label for label in labelling.labels if label.start < end and start < label.end), None)
        for labelling in labellings
        if labelling.start <= start and end <= labelling.end
    ]


def _reason_positions(document: Document, window: Window, label: Label) -> tuple[int, int]:
    if label.reason_start is None or label.reason_end is None:
        return (UNKNOWN_SPAN, UNKNOWN_SPAN) if label.reason == "unknown" else (0, 0)
    first, stop = document.token_at(label.reason_start), document.token_at(label.reason_end)
    inside = [position for position, (a, b) in enumerate(window.tokens) if position and a < stop and first < b]
    return (inside[0], inside[-1]) if inside else (0, 0)
