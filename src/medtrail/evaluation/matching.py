"""Pair labelled mentions with predicted ones."""

from collections.abc import Sequence
from typing import Protocol, TypeVar


class Span(Protocol):
    """Anything with offsets."""

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


A = TypeVar("A", bound=Span)
B = TypeVar("B", bound=Span)


def match_spans(labelled: Sequence[A], predicted: Sequence[B]) -> list[tuple[A | None, B | None]]:
    """Pair overlapping spans one to one, in text order. A missed or invented span is paired with None."""
    left, right = (sorted(labelled, key=_place, reverse=True), sorted(predicted, key=_place, reverse=True))
    pairs: list[tuple[A | None, B | None]] = []
    while left or right:
        if not right or (left and left[-1].end <= right[-1].start):
            pairs.append((left.pop(), None))
        elif not left or right[-1].end <= left[-1].start:
            pairs.append((None, right.pop()))
        else:
            pairs.append((left.pop(), right.pop()))
    return pairs


def _place(span: Span) -> tuple[int, int]:
    return span.start, span.end
