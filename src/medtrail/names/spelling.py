"""Trace a misspelt name to its drug, where no other drug could be meant."""

import re
from collections import defaultdict
from functools import lru_cache

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from medtrail.names.lexicon import Concept, Lexicon

_SHORTEST = 5
_TWO_SLIPS = 8
_REMEMBERED = 50_000
_INITIALS = {"k": "c", "x": "z", "y": "i"}  # first letters that stand in for each other
_SOUNDS = [
    (re.compile(spelling), sound)
    for spelling, sound in (
        ("ph", "f"),
        ("th", "t"),
        ("ch", "k"),
        ("c(?=[eiy])|z", "s"),
        ("c", "k"),
        ("(?<=.)[aeiouy]", ""),
        (r"(.)\1", r"\1"),
    )
]


class Speller:
    """Finds the one vocabulary name that a word is a slip of."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._terms = lexicon.terms
        self._names = [key for key in self._terms if len(key) >= _SHORTEST and key.isalpha()]
        self._by_initial: defaultdict[str, list[str]] = defaultdict(list)
        self._phrases: dict[str, Concept] = {}
        for key in self._names:
            term = self._terms[key]
            if term.ambiguous:
                continue
            if " " not in term.name or len(key) >= _TWO_SLIPS:
                self._by_initial[_INITIALS.get(key[0], key[0])].append(key)
            if " " in term.name and term.concept.kind == "supplement":
                self._phrases[term.name.lower().replace("'", "").replace(".", "")] = term.concept
        self._phrase_names = list(self._phrases)
        self.first_words = {name.partition(" ")[0] for name in self._phrases}
        self.last_words = {name.rpartition(" ")[2] for name in self._phrases} - {"a"}
        self.correct = lru_cache(maxsize=_REMEMBERED)(self._correct)

    def correct_phrase(self, phrase: str) -> Concept | None:
        """Return the supplement whose name of several words is one slip from a phrase."""
        near = extract(phrase, self._phrase_names, scorer=OSA.distance, score_cutoff=1, limit=None)
        concepts = {self._phrases[name] for name, _, _ in near}
        return concepts.pop() if len(concepts) == 1 else None

    def _correct(self, word: str) -> tuple[bool, Concept | None]:
        """Return whether a word is close to a name, and its concept where that is beyond doubt."""
        if len(word) < _SHORTEST:
            return False, None
        reach = 2 if len(word) >= _TWO_SLIPS - 1 else 1
        names = self._by_initial.get(_INITIALS.get(word[0], word[0]), ())
        near = extract(word, names, scorer=OSA.distance, score_cutoff=reach, limit=5)
        if not near:
            return False, None
        sound = _sound(word)
        plausible = [(name, slips) for name, slips, _ in near if slips <= 1 or _sound(name) == sound]
        if not plausible:
            return False, None
        name, slips = plausible[0]
        concept = self._terms[name].concept
        alike = _sound(name) == sound
        if not alike and len(word) < _TWO_SLIPS and len(word) == len(name) and sorted(word) != sorted(name):
            return True, None  # one consonant is all that parts many short brands
        for rival, distance, _ in extract(word, self._names, scorer=OSA.distance, score_cutoff=slips + 1, limit=None):
            differs = self._terms[rival].concept.drug != concept.drug
            if differs and (distance <= slips or not alike or _sound(rival) == sound):
                return True, None
        return True, concept


def _sound(word: str) -> str:
    """Return the consonants as they are spoken: slips seldom change them, and different drugs nearly always do."""
    for spelling, sound in _SOUNDS:
        word = spelling.sub(sound, word)
    return word
