"""The names that medtrail knows, indexed for matching."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from medtrail.text.tokens import tokenize

JOINER = " / "
_LETTERS_AND_DIGITS = re.compile(r"[a-z]+|\d+")
_PLAIN_NAME = re.compile(r"[A-Za-z0-9 ]+")


@dataclass(frozen=True, slots=True)
class Concept:
    """What a name stands for: an ingredient, a combination or a class."""

    drug: str
    rxcui: str = ""
    kind: str = "drug"
    drug_class: str = ""
    group: str = ""


@dataclass(frozen=True, slots=True)
class Term:
    """One name of a concept. An ambiguous name often means something else, as "iron" and "Soma" do."""

    name: str
    concept: Concept
    ambiguous: bool = False


def name_words(name: str) -> list[str]:
    """Return the words and numbers of a name, in lower case and without punctuation."""
    if _PLAIN_NAME.fullmatch(name):
        return _LETTERS_AND_DIGITS.findall(name.lower())
    return [word for word in map(bare, tokenize(name)[0]) if word]


def bare(token: str) -> str:
    """Return a token's letters and digits."""
    return token if token.isalnum() else "".join(filter(str.isalnum, token))


def name_key(name: str) -> str:
    """Return the form under which a name is indexed: "Co-Q 10" and "CoQ10" share one."""
    return "".join(name_words(name))


def combine(parts: Iterable[Concept]) -> Concept:
    """Return the concept of several ingredients taken as one product."""
    ordered = sorted(set(parts), key=lambda part: part.drug)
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
        self.terms = {name_key(term.name): term for term in built_in_terms()}
        self.concepts = {term.concept.drug: term.concept for term in self.terms.values()}
        self.terms.update((key, term) for term in user_terms if (key := name_key(term.name)))
        self.prefixes = {key[:length] for key in self.terms for length in range(1, len(key) + 1)}
        self.prefixes.update([key + "s" for key in self.terms])

    def lookup(self, name: str) -> Concept | None:
        """Return the concept of a name, however it is cased or punctuated."""
        term = self.terms.get(name_key(name))
        return term.concept if term else None


@cache
def built_in_terms() -> tuple[Term, ...]:
    """Read the tables in `vocabulary/`."""
    rows = list(_rows())
    concepts = {
        row["drug"]: Concept(row["drug"], row["rxcui"], row["kind"], row["drug_class"], row["group"]) for row in rows
    }
    terms = []
    for row in rows:
        concept = Concept(row["drug"], row["rxcui"], row["kind"], row["drug_class"], row["group"])
        parts = concept.drug.split(JOINER)
        if len(parts) > 1:
            concept = replace(concept, rxcui=combine(concepts.get(part, Concept(part)) for part in parts).rxcui)
        names = [concept.drug, *row["brands"].split(";"), *row["other_names"].split(";")]
        terms += [Term(name.rstrip("?"), concept, name.endswith("?")) for name in names if name]
    return tuple(terms)


def _rows() -> Iterator[dict[str, str]]:
    for table in sorted(files(__package__).joinpath("vocabulary").iterdir(), key=lambda path: path.name):
        if table.name.endswith(".csv"):
            with table.open(encoding="utf-8") as lines:
                yield from csv.DictReader(lines)
