"""Trace a misspelt name to its drug, where no other drug could be meant."""

import re
from collections import defaultdict
from functools import cached_property, lru_cache

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from medtrail.names.lexicon import Concept, Lexicon, Term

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
        self._phrases = {
            term.name.lower().replace("'", "").replace(".", ""): term.concept
            for term in self._terms.values()
            if term.concept.kind == "supplement" and " " in term.name and not term.ambiguous
        }
        self._phrase_names = list(self._phrases)
        self.first_words = {name.partition(" ")[0] for name in self._phrases}
        self.last_words = {name.rpartition(" ")[2] for name in self._phrases} - {"a"}
        self.correct = lru_cache(maxsize=_REMEMBERED)(self._correct)

    @cached_property
    def _by_part(self) -> dict[str, list[str]]:
        """Index the names by how they open and how they end, as a slip leaves one of the two whole."""
        index = defaultdict(list)
        for key in self._names:
            term = self._terms[key]
            if _is_target(term) and (len(key) >= _TWO_SLIPS or " " not in term.name):
                opening, ending = _parts(key)
                index[opening].append(key)
                index[ending].append(key)
        return dict(index)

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
        opening, ending = _parts(word)
        names = [*self._by_part.get(opening, ()), *self._by_part.get(ending, ())]
        near = extract(word, names, scorer=OSA.distance, score_cutoff=reach, limit=8)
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
        if slips > 1 and len(word) <= _TWO_SLIPS and len(name) < _TWO_SLIPS and name != concept.drug:
            return True, None  # as are two vowels
        for rival, distance, _ in extract(word, self._names, scorer=OSA.distance, score_cutoff=slips + 1, limit=None):
            differs = self._terms[rival].concept.drug != concept.drug
            if differs and (distance <= slips or not alike or _sound(rival) == sound):
                return True, None
        return True, concept


def _is_target(term: Term) -> bool:
    """Of the ambiguous names, only ingredients such as "cranberry" and "potassium" are worth tracing a slip to."""
    if not term.ambiguous:
        return True
    ingredient = term.name == term.concept.drug and term.concept.kind in ("drug", "supplement")
    return ingredient and not term.needs_cue and len(term.name) > _SHORTEST


def _parts(word: str) -> tuple[str, str]:
    return word[:3], f"{_INITIALS.get(word[0], word[0])} {word[-2:]}"


def _sound(word: str) -> str:
    """Return the consonants as they are spoken: slips seldom change them, and different drugs nearly always do."""
    for spelling, sound in _SOUNDS:
        word = spelling.sub(sound, word)
    return word
