"""Trace a misspelt name to its drug, where no other drug could be meant."""

import re
from collections import defaultdict
from functools import lru_cache

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from medtrail.names.lexicon import Concept, Lexicon

_SHORTEST = 5
_TWO_SLIPS = 8
_SOUNDS = (("ph", "f"), ("th", "t"), ("ch", "k"), ("c(?=[eiy])", "s"), ("c", "k"), ("z", "s"), ("(?<=.)[aeiouy]", ""))


class Speller:
    """Finds the one vocabulary name that a word is a slip of."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._terms = lexicon.terms
        self._names = [key for key, term in self._terms.items() if len(key) >= _SHORTEST and key.isalpha()]
        self._by_initial = defaultdict(list)
        for name in self._names:
            if not self._terms[name].ambiguous:
                self._by_initial[name[0]].append(name)
        self.correct = lru_cache(maxsize=50_000)(self._correct)

    def _correct(self, word: str) -> tuple[bool, Concept | None]:
        """Return whether a word is close to a name, and its concept where that is beyond doubt."""
        if len(word) < _SHORTEST:
            return False, None
        reach = 2 if len(word) >= _TWO_SLIPS - 1 else 1
        near = extract(word, self._by_initial.get(word[0], ()), scorer=OSA.distance, score_cutoff=reach, limit=5)
        sound = _sound(word) if near else ""
        plausible = [(name, slips) for name, slips, _ in near if slips == 1 or _sound(name) == sound]
        if not plausible:
            return False, None
        name, slips = plausible[0]
        concept = self._terms[name].concept
        alike = _sound(name) == sound
        if not alike and len(word) < _TWO_SLIPS and len(word) == len(name) and sorted(word) != sorted(name):
            return True, None  # one consonant is all that parts many short brands
        for rival, distance, _ in extract(word, self._names, scorer=OSA.distance, score_cutoff=slips + 1, limit=10):
            differs = self._terms[rival].concept.drug != concept.drug
            if differs and (distance <= slips or not alike or _sound(rival) == sound):
                return True, None
        return True, concept


def _sound(word: str) -> str:
    """Return the consonants as they are spoken: slips seldom change them, and different drugs nearly always do."""
    for spelling, sound in _SOUNDS:
        word = re.sub(spelling, sound, word)
    return re.sub(r"(.)\1", r"\1", word)
