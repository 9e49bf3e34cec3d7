"""Turn a download's entries into terms that add to a vocabulary and take nothing from it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from medtrail.names.downloads import BRAND, INGREDIENT, Entry
from medtrail.names.lexicon import JOINER, Concept, Lexicon, Term, is_everyday, name_words
from medtrail.names.phrases import PLANT_PARTS
from medtrail.text.cues import CUE_OF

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
        if not 0 < len(words) <= _LONGEST or key.isdigit() or key in _NEVER or key in CUE_OF:
            continue
        concept = _concept(entry, known)
        name = entry.name if entry.role == BRAND else entry.name.lower()
        if term := known.match(key):
            if term.concept.drug == concept.drug and term.concept != concept and entry.role == INGREDIENT:
                yield term._replace(concept=concept)
        elif inner := _inner_terms(words, known):
            if _says_more(entry, concept, inner):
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


def _says_more(entry: Entry, concept: Concept, inner: list[Term]) -> bool:
    """Tell whether a name may hide the known names within it, as "Tylenol Sinus" may and "Tylenol Extra" may not."""
    parts = set(concept.drug.split(JOINER))
    if parts <= {part for term in inner for part in term.concept.drug.split(JOINER)}:
        return False
    sure = {part for term in inner if not term.ambiguous for part in term.concept.drug.split(JOINER)}
    if entry.role == BRAND:
        return bool(entry.ingredients) and sure <= parts and (bool(sure) or not is_everyday(entry.name))
    rest = set(name_words(entry.name)).difference(*(name_words(term.name) for term in inner))
    return not sure or not is_everyday(" ".join(rest))


def _inner_terms(words: list[str], known: Lexicon) -> list[Term]:
    """Return the known names within a longer one."""
    spans = ((first, stop) for first in range(len(words)) for stop in range(first + 1, len(words) + 1))
    terms = (known.match("".join(words[first:stop])) for first, stop in spans)
    return [
        term
        for term in terms
        if term and term.concept.kind != "unnamed" and not term.needs_cue and (len(term.name) > 3 or not term.ambiguous)
    ]
