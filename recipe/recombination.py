"""Make new windows out of old ones, for the teachers to label.

Nearly all of the public notes are labelled already, so the teachers have little to add there. A window that starts as
one passage and goes on as another, from a word that the two share, is new, and mostly reads as a note might.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from medtrail.model.windows import LONGEST, Window
from medtrail.text.tokens import tokenize

_NEAR = 14
_SUBSTITUTION_RATES = (0, 0.1, 0.25)


class Recombiner:
    """Knows where each word and pair of words occurs, and which words occur between which."""

    def __init__(self, windows: Sequence[Window], texts: Iterable[str]) -> None:
        self._places: defaultdict[tuple[str, ...], list[tuple[Window, int]]] = defaultdict(list)
        for window in windows:
            for position in range(1, len(window.words)):
                place = window, position
                self._places[window.words[position],].append(place)
                self._places[window.words[position - 1], window.words[position]].append(place)
        fillers = defaultdict(set)
        for text in texts:
            words = tokenize(text)[0]
            for left, word, right in zip(words, words[1:], words[2:], strict=False):
                fillers[left, right].add(word)
        self._fillers = {gap: sorted(words) for gap, words in fillers.items() if len(words) > 1}

    def vary(self, window: Window, rng: random.Random) -> Window:
        """Return a window that has at least one target, and shares a part with the one given."""
        for _ in range(rng.choice((0, 1, 1, 1, 2, 2, 3))):
            window = self._cross(window, rng)
        words, rate = list(window.words), rng.choice(_SUBSTITUTION_RATES)
        marked = {position for position, _ in window.features}
        for position in range(1, len(words) - 1):
            if rng.random() < rate and position not in marked:
                words[position] = rng.choice(
                    self._fillers.get((words[position - 1], words[position + 1])) or [words[position]]
                )
        return replace(window, words=words)

    def _cross(self, window: Window, rng: random.Random) -> Window:
        target = rng.choice(window.targets)
        near = range(max(1, target - _NEAR), min(len(window.words), target + _NEAR))
        stops = [position for position in near if window.words[position] in ".,;"]
        cut = rng.choice((target, rng.choice(stops or near), rng.choice(near)))
        places = self._places.get(tuple(window.words[cut - rng.randrange(2) : cut + 1]))
        if not places:
            return window
        other, other_cut = rng.choice(places)
        joined = _join(window, cut, other, other_cut) if rng.random() < 0.5 else _join(other, other_cut, window, cut)
        return joined if joined.targets and len(joined.words) <= LONGEST else window


def _join(head: Window, cut: int, tail: Window, tail_cut: int) -> Window:
    shift = cut - tail_cut
    return replace(
        head,
        words=head.words[:cut] + tail.words[tail_cut:],
        features=[pair for pair in head.features if pair[0] < cut]
        + [(position + shift, feature) for position, feature in tail.features if position >= tail_cut],
        targets=[target for target in head.targets if target < cut]
        + [target + shift for target in tail.targets if target >= tail_cut],
    )
