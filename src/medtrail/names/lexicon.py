"""The names that medtrail knows, indexed for matching."""

import csv
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from itertools import chain
from typing import NamedTuple

JOINER = " / "
REGIMEN = "chemotherapy regimen"
OPENING = 6  # so many first letters of each key are kept in a set, which turns most words away cheaply
_LETTERS_OR_DIGITS = re.compile(r"[^\W\d_]+|\d+")
_PUNCTUATION = re.compile(r"[^\w\n]+|_")
_FIRST_TWO_WORDS = re.compile(r"^[^\w\n]*+([a-z]++|\d++)[^\w\n]*+([a-z]++|\d++)", re.MULTILINE)
_ACCENTS = re.compile("[\u0300-\u036f\u00ad\u200b]")
_GREEK = (("alpha", "α"), ("alfa", "α"), ("beta", "β"), ("gamma", "γ"))


@dataclass(frozen=True, slots=True)
class Concept:
    """What a name stands for: an ingredient, a combination or a class."""

    drug: str
    rxcui: str = ""
    kind: str = "drug"
    drug_class: str = ""
    group: str = ""


class Term(NamedTuple):
    """One name of a concept.

    An ambiguous name often means something else, as "iron" and "Soma" do. One that nearly always does, such as "multi",
    also needs a cue: it is proposed only next to a dose, an event word or another drug, or in a medication list.
    A user's name that is made of everyday words, such as "One to Ten", is sure only where it is written as a name.
    """

    name: str
    concept: Concept
    ambiguous: bool = False
    needs_cue: bool = False
    everyday: bool = False


def marked_term(name: str, concept: Concept) -> Term:
    """Read a name as the tables write it: "iron?" is ambiguous, and "multi??" needs a cue."""
    return Term(name.rstrip("?"), concept, name.endswith("?"), name.endswith("??"))


def name_words(name: str) -> list[str]:
    """Return the words and numbers of a name, in lower case and without punctuation."""
    return _LETTERS_OR_DIGITS.findall(_fold(name).replace("'", ""))


def name_key(name: str) -> str:
    """Return the form under which a name is indexed: "Co-Q 10" and "CoQ10" share one."""
    return "".join(name_words(name))


def is_everyday(name: str) -> bool:
    """Tell whether a name is made of everyday words and numbers alone."""
    return all(word in everyday_words() or word.isdigit() for word in name_words(name))


def combine(parts: Iterable[Concept]) -> Concept:
    """Return the concept of several ingredients taken as one product."""
    ordered = sorted({part.drug: part for part in parts}.values(), key=lambda part: part.drug)
    if len(ordered) == 1:
        return ordered[0]
    return Concept(
        drug=JOINER.join(part.drug for part in ordered),
        rxcui=JOINER.join(part.rxcui for part in ordered) if all(part.rxcui for part in ordered) else "",
        kind="supplement" if all(part.kind == "supplement" for part in ordered) else "drug",
        drug_class=JOINER.join(dict.fromkeys(part.drug_class for part in ordered if part.drug_class)),
        group=ordered[0].group,
    )


class Lexicon:
    """The built-in vocabulary, with a user's terms laid over it."""

    def __init__(self, user_terms: Iterable[Term] = ()) -> None:
        built_in, own = built_in_terms(), tuple(user_terms)
        self.concepts = {term.concept.drug: term.concept for term in chain(built_in, own)}
        if own:
            # The last word on an ingredient's class or code holds for all its names.
            revised = {term.concept.drug: term.concept for term in own}
            built_in, own = _revise(built_in, revised), _revise(own, revised)
        # The combinations that ingredients named side by side are read as.
        self.products = {
            term.name: term.concept
            for term in chain(built_in, own)
            if JOINER in term.name and term.name == term.concept.drug and term.concept.drug_class != REGIMEN
        }
        self.terms = _index(built_in) | _index(own)
        for word, letter in _GREEK:
            greek = {key.replace(word, letter): term for key, term in self.terms.items() if word in key}
            self.terms.update(greek)
        self._keys = [*sorted(self.terms), ""]
        openings = {key[:OPENING] for key in self.terms}
        self.openings = {opening[:length] for opening in openings for length in range(1, OPENING + 1)}
        self.openings.update([opening + "s" for opening in openings if len(opening) < OPENING])

    def match(self, key: str) -> Term | None:
        """Return the term that a key spells, in the singular or the plural."""
        term = self.terms.get(key)
        if term is not None or key[-1:] != "s":
            return term
        term = self.terms.get(key[:-1])
        if term is None or term.needs_cue:
            return None
        if term.concept.kind != "drug" or term.concept.group == "vaccine":
            return term if len(key) > 3 else None
        return term if len(key) > 6 and not term.ambiguous else None

    def begins_name(self, key: str) -> bool:
        """Tell whether a key is a name's, or the start of one."""
        if key[:OPENING] not in self.openings:
            return False
        keys = self._keys
        return len(key) <= OPENING or keys[bisect_left(keys, key, 0, len(keys) - 1)].startswith(key)

    def without_anchors(self, words: frozenset[str]) -> frozenset[str]:
        """Leave out of `words` just enough that every name has its first or its second word outside them."""
        names = _fold("\n".join([term.name for term in self.terms.values() if not term.name.isalpha()]))
        anchors = {
            max(first, second, key=len)
            for first, second in _FIRST_TWO_WORDS.findall(names.replace("'", ""))
            if first in words and second in words
        }
        return words.difference(self.terms, anchors, [word + "s" for word in chain(self.terms, anchors)])

    def lookup(self, name: str) -> Concept | None:
        """Return the concept of a name, however it is cased or punctuated."""
        term = self.terms.get(name_key(name))
        return term.concept if term else self.concepts.get(name.lower())

    def with_rxcui(self, rxcui: str) -> Concept | None:
        """Return the concept that has an RxCUI."""
        return self._by_rxcui.get(rxcui)

    def product(self, parts: Iterable[Concept]) -> Concept:
        """Combine ingredients, keeping the vocabulary's own class for a combination that it lists."""
        combined = combine(parts)
        return self.products.get(combined.drug, combined)

    @cached_property
    def _by_rxcui(self) -> dict[str, Concept]:
        return {concept.rxcui: concept for concept in reversed(self.concepts.values()) if concept.rxcui}


@cache
def built_in_terms() -> tuple[Term, ...]:
    """Read the tables in `vocabulary/`."""
    rows = list(_rows())
    rxcuis = {drug: rxcui for drug, rxcui, *_ in rows}
    terms = []
    for drug, rxcui, kind, drug_class, group, brands, other_names in rows:
        if JOINER in drug:
            parts = [rxcuis.get(part, "") for part in drug.split(JOINER)]
            rxcui = JOINER.join(parts) if all(parts) else ""
        concept = Concept(drug, rxcui, kind, drug_class, group)
        terms += [
            marked_term(name, concept) if name[-1] == "?" else Term(name, concept)
            for name in f"{drug};{brands};{other_names}".split(";")
            if name
        ]
    return tuple(terms)


@cache
def everyday_words() -> frozenset[str]:
    """Return the words that are common in notes and are not names. The model recipe writes the list."""
    return frozenset(files(__package__).joinpath("everyday_words.txt").read_text("utf-8").split())


def _rows() -> Iterator[list[str]]:
    for table in sorted(files(__package__).joinpath("vocabulary").iterdir(), key=lambda path: path.name):
        if table.name.endswith(".csv"):
            yield from csv.reader(table.read_text("utf-8").splitlines()[1:])


def _fold(text: str) -> str:
    """Lower the case and drop accents, as the tokenizer does."""
    text = text.lower()
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).replace("’", "'")


def _revise(terms: Iterable[Term], concepts: dict[str, Concept]) -> tuple[Term, ...]:
    return tuple(
        term._replace(concept=concepts[term.concept.drug]) if term.concept.drug in concepts else term for term in terms
    )


def _index(terms: Iterable[Term]) -> dict[str, Term]:
    """Key the terms. Of two spellings of one name, the one that shows its word breaks is kept."""
    # A combination's own name is not indexed: its ingredients are matched one by one, and then joined.
    named = [term for term in terms if JOINER not in term.name or term.name != term.concept.drug]
    names = _fold("\n".join([term.name.replace("\n", " ") for term in named]))
    index: dict[str, Term] = {}
    for key, term in zip(_PUNCTUATION.sub("", names).split("\n"), named, strict=False):
        known = index.get(key)
        if known is None or known.concept != term.concept or len(term.name) >= len(known.name):
            index[key] = term
    index.pop("", None)
    return index
