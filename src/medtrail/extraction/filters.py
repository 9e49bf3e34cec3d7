"""Choose mentions by drug, status and section."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache

from medtrail.names.families import belongs_to
from medtrail.names.lexicon import JOINER, Concept, Lexicon, name_key
from medtrail.records import Mention

# A test of a whole product (an ingredient, a combination or a class) and of its ingredients.
_Test = Callable[[Concept, list[Concept]], bool]


class DrugFilter:
    """Tells whether a row is of one of some ingredients, brands, RxCUIs or classes.

    A combination counts for each of its ingredients. `caveats` holds a warning for each name that may keep less
    than the user expects.
    """

    def __init__(self, names: Iterable[str], lexicon: Lexicon | None = None) -> None:
        self._lexicon = lexicon or Lexicon()
        self._concepts = self._lexicon.concepts
        self.caveats: list[str] = []
        self._tests = [self._test_for(part) for name in names for part in self._split(name)]
        self._decide = lru_cache(maxsize=65_536)(self._decide_afresh)

    def matches(self, drug: str, drug_class: str = "") -> bool:
        """Tell whether a row with these values of `drug` and `drug_class` is wanted."""
        return self._decide(drug, drug_class)

    def _decide_afresh(self, drug: str, drug_class: str) -> bool:
        whole = self._concepts.get(drug) or Concept(drug, drug_class=drug_class)
        parts = [self._concepts.get(part) or Concept(part) for part in drug.split(JOINER)]
        return any(test(whole, parts) for test in self._tests)

    def _split(self, name: str) -> list[str]:
        return [name] if self._lexicon.lookup(name) else [part.strip() for part in name.split(",") if part.strip()]

    def _test_for(self, name: str) -> _Test:
        spellings = [name, name.lower().removesuffix("s")]
        keys = {name_key(spelling) for spelling in spellings}
        if "supplement" in keys:
            return lambda whole, parts: whole.kind == "supplement" or whole.drug == "supplement"
        concept = next(filter(None, map(self._lexicon.lookup, spellings)), None) or self._with_rxcui(name)
        labels = {label.lower() for known in self._concepts.values() for label in (known.drug_class, known.group)}
        family = next((label for label in sorted(labels) if label and name_key(label) in keys), None)
        if concept and concept.kind == "class":
            return self._family_test(name, {concept.drug, family or self._other_name(concept)})
        # "Penicillin" is an ingredient and "penicillins" a class, but "insulin" is the whole group.
        if family and (not concept or family == concept.group or name_key(name) != name_key(family)):
            return self._family_test(name, {family})
        if not concept:
            self.caveats.append(f"--drug {name}: not in the vocabulary, so only this very spelling is kept")
        wanted = {name_key(part) for part in (concept.drug if concept else name).split(JOINER)}
        return lambda whole, parts: wanted <= {name_key(part.drug) for part in parts}

    def _with_rxcui(self, code: str) -> Concept | None:
        return next((concept for concept in self._concepts.values() if concept.rxcui == code), None)

    def _other_name(self, concept: Concept) -> str:
        """Return the class column's name for a class word, unless that is a wider class ("COX-2 inhibitor": NSAID)."""
        same = self._lexicon.lookup(concept.drug_class) in (concept, None)
        return concept.drug_class.lower() if same and concept.drug_class else concept.drug

    def _family_test(self, name: str, families: set[str]) -> _Test:
        def is_member(concept: Concept) -> bool:
            return concept.drug in families or any(belongs_to(concept, family) for family in families)

        if not any(is_member(concept) for concept in self._concepts.values() if concept.kind != "class"):
            self.caveats.append(f"--drug {name}: no ingredient is listed under this class, so only its name is kept")
        return lambda whole, parts: is_member(whole) or any(map(is_member, parts))


@dataclass(frozen=True, slots=True)
class Filters:
    """The values of `--drug`, `--status` and `--section`. A mention must match one value of each that has any."""

    drug: Sequence[str] = ()
    status: Sequence[str] = ()
    section: Sequence[str] = ()

    def given(self) -> dict[str, list[str]]:
        """Return the filters that have values."""
        return {name: list(values) for name, values in asdict(self).items() if values}

    def test(self, lexicon: Lexicon | None = None) -> Callable[[Mention], bool]:
        """Return a function that tells whether a mention is wanted."""
        drugs = DrugFilter(self.drug, lexicon)
        return lambda mention: (
            (not self.status or mention.status in self.status)
            and (not self.section or mention.section in self.section)
            and (not self.drug or drugs.matches(mention.drug, mention.drug_class))
        )
