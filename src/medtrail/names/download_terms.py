"""Turn a download's entries into terms that add to a vocabulary and take nothing from it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from medtrail.names.downloads import BRAND, INGREDIENT, Entry
from medtrail.names.lexicon import Concept, Lexicon, Term, is_everyday, name_words
from medtrail.names.phrases import PLANT_PARTS

# RxNorm lists these, but in a note they are fluids, gases, habits or dates.
_NEVER = frozenset(
    """water oxygen air nitrogen helium carbondioxide glucose dextrose sodiumchloride saline ethanol alcohol caffeine
    tobacco today tomorrow""".split()
)
_PREPARATIONS = PLANT_PARTS | {"preparation", "whole", "fruit", "flower"}
_SHORT = 4  # letters; so short a name is more often an abbreviation of something else
_LONGEST = 8  # words; longer names are chemical formulas, which notes do not hold


def download_terms(entries: Iterable[Entry], known: Lexicon) -> Iterator[Term]:
    """Yield the names that `known` lacks, and its ingredients whose RxCUI it lacked."""
    for entry in entries:
        words = name_words(entry.name)
        key = "".join(words)
        if not 0 < len(words) <= _LONGEST or key.isdigit() or key in _NEVER:
            continue
        concept = _concept(entry, known)
        name = entry.name if entry.role == BRAND else entry.name.lower()
        if term := known.match(key):
            if term.concept.drug == concept.drug and term.concept != concept and entry.role == INGREDIENT:
                yield term._replace(concept=concept)
        elif inner := _inner_concepts(words, known):
            # The longest name wins, so one that holds a known name must be sure, and must say more than that does.
            if all(concept.drug != other.drug for other in inner) and (entry.role != BRAND or entry.ingredients):
                yield Term(name, concept)
        else:
            everyday = is_everyday(name)
            doubtful = everyday or len(key) <= _SHORT
            yield Term(name, concept, ambiguous=doubtful, needs_cue=doubtful, everyday=everyday)


def _concept(entry: Entry, known: Lexicon) -> Concept:
    if entry.role != BRAND and (concept := known.with_rxcui(entry.rxcui)):
        return concept
    if entry.ingredients:
        return known.product(_concept(ingredient, known) for ingredient in entry.ingredients)
    # A brand's or a salt's own code is not its ingredient's.
    rxcui = entry.rxcui if entry.role == INGREDIENT else ""
    concept = known.lookup(entry.name)
    if concept and concept.kind in ("drug", "supplement"):
        same = concept.drug == entry.name.lower()
        return replace(concept, rxcui=concept.rxcui or rxcui) if same else concept
    words = name_words(entry.name)
    plant = [word for word in words if word not in _PREPARATIONS]
    if plant == words or entry.role == BRAND:
        return Concept(entry.name.lower(), rxcui)
    herb = known.lookup(" ".join(plant))
    return herb if herb and herb.kind == "supplement" else Concept(entry.name.lower(), rxcui, "supplement")


def _inner_concepts(words: list[str], known: Lexicon) -> list[Concept]:
    """Return what the known names within a longer one stand for."""
    spans = ((first, stop) for first in range(len(words)) for stop in range(first + 1, len(words) + 1))
    terms = (known.match("".join(words[first:stop])) for first, stop in spans)
    return [
        term.concept
        for term in terms
        if term and term.concept.kind != "unnamed" and not term.needs_cue and (len(term.name) > 3 or not term.ambiguous)
    ]
