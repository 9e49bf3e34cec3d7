"""The names that medtrail knows, indexed for matching."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import accumulate, chain
from typing import NamedTuple

JOINER = " / "
REGIMEN = "chemotherapy regimen"
_LETTERS_OR_DIGITS = re.compile(r"[^\W\d_]+|\d+")
_PUNCTUATION = re.compile(r"[^\w\n']+|_")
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
    """

    name: str
    concept: Concept
    ambiguous: bool = False
    needs_cue: bool = False


def marked_term(name: str, concept: Concept) -> Term:
    """Read a name as the tables write it: "iron?" is ambiguous, and "multi??" needs a cue."""
    return Term(name.rstrip("?"), concept, name.endswith("?"), name.endswith("??"))


def name_words(name: str) -> list[str]:
    """Return the words and numbers of a name, in lower case and without punctuation."""
    return _LETTERS_OR_DIGITS.findall(_fold(name).replace("'", ""))


def name_key(name: str) -> str:
    """Return the form under which a name is indexed: "Co-Q 10" and "CoQ10" share one."""
    return "".join(name_words(name))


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
    """The built-in vocabulary, with a user's terms laid over it.

    `terms` maps each key to its term, `forms` adds the ways a key can be spelt in a note (plurals, apostrophes, Greek
    letters), and `prefixes` holds every beginning of a form.
    """

    def __init__(self, user_terms: Iterable[Term] = ()) -> None:
        built_in, own = built_in_terms(), list(user_terms)
        self.concepts = {term.concept.drug: term.concept for term in chain(own, built_in)}
        spellings = _index(built_in) | _index(own)
        self.terms = {key.replace("'", ""): term for key, term in spellings.items()}
        self.terms.update((key.replace("'", ""), term) for key, term in _index(own).items())
        self.forms = dict(_variants(self.terms))
        self.forms.update((key, self.terms[key.replace("'", "")]) for key in spellings)
        self.forms.update(self.terms)
        self.prefixes = set(chain.from_iterable(map(accumulate, (form for form in self.forms if form[-1] != "s"))))
        for form in [form for form in self.forms if form[-1] == "s"]:
            while form and form not in self.prefixes:
                self.prefixes.add(form)
                form = form[:-1]

    def lookup(self, name: str) -> Concept | None:
        """Return the concept of a name, however it is cased or punctuated."""
        term = self.terms.get(name_key(name))
        return term.concept if term else self.concepts.get(name.lower())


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


def _index(terms: Iterable[Term]) -> dict[str, Term]:
    """Key the terms, apostrophes kept. Of two spellings of one name, the one that shows its word breaks is kept."""
    # A combination's own name is not indexed: its ingredients are matched one by one, and then joined.
    named = [term for term in terms if JOINER not in term.name or term.name != term.concept.drug]
    keys = _PUNCTUATION.sub("", _fold("\n".join([term.name.replace("\n", " ") for term in named]))).split("\n")
    index: dict[str, Term] = {}
    for key, term in zip(keys, named, strict=False):
        known = index.get(key)
        if known is None or known.concept != term.concept or len(term.name) >= len(known.name):
            index[key] = term
    return {key: term for key, term in index.items() if key.strip("'")}


def _variants(terms: dict[str, Term]) -> Iterator[tuple[str, Term]]:
    for key, term in terms.items():
        countable = term.concept.kind != "drug" or term.concept.group == "vaccine"
        keys = [key]
        if "a" in key and ("al" in key or "beta" in key or "gamma" in key):
            keys += [key.replace(word, letter) for word, letter in _GREEK if word in key]
            yield from ((greek, term) for greek in keys[1:])
        if (
            key[-1] != "s"
            and not term.needs_cue
            and (len(key) > 2 if countable else len(key) > 5 and not term.ambiguous)
        ):
            for form in keys:
                yield form + "s", term
                if not term.ambiguous:
                    yield form + "'s", term
