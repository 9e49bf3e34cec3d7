"""Propose the vocabulary's names in a note."""

from medtrail.names.candidate import LISTED, Candidate
from medtrail.names.doubt import PLAIN_WORDS, source_of
from medtrail.names.lexicon import Lexicon, Term, combine, everyday_words
from medtrail.names.matching import Match, find_matches
from medtrail.names.suffixes import SALTS, SUFFIXES, take_suffixes
from medtrail.text.document import Document

_LONGEST_COMBINATION = 4


def find_listed(document: Document, notable: list[int], lexicon: Lexicon) -> list[Candidate]:
    """Return the longest vocabulary names, left to right, with their salts and release forms.

    `notable` lists the tokens outside `Lexicon.without_anchors`: every name has one among its first two words.
    """
    matches = find_matches(document, notable, lexicon)
    words, count = document.words, len(document.words)
    everyday = everyday_words()
    named = {
        token
        for first, stop, term in matches
        if not term.needs_cue
        and (stop > first + 1 or words[first] not in everyday or term.concept.kind == "supplement")
        for token in (first, stop - 1)
        if words[token] not in PLAIN_WORDS
    }
    found: list[Candidate] = []
    taken = 0
    for index, (first, stop, term) in enumerate(matches):
        if first < taken:
            continue
        candidate = None
        if index + 1 < len(matches) and matches[index + 1][0] <= stop + 2:
            candidate = _one_product(document, matches[index : index + _LONGEST_COMBINATION], lexicon)
        if candidate is None:
            source = source_of(document, first, stop, term, named)
            if source is None:
                continue
            candidate = Candidate(first, stop, term.concept, source)
        if candidate.stop < count and words[candidate.stop] in SUFFIXES:
            take_suffixes(document, candidate)
        taken = candidate.stop
        found.append(candidate)
    return found


def _one_product(document: Document, matches: list[Match], lexicon: Lexicon) -> Candidate | None:
    """Tell "lisinopril/HCTZ", a known combination, from "vanc/Zosyn" and "cisplatin/etoposide", which are two drugs."""
    words, best = document.words, None
    first, stop, term = matches[0]
    parts = [term.concept]
    for start, end, following in matches[1:]:
        between = words[stop:start]
        if len(between) > 2 or any(word not in "-/" and word not in SALTS for word in between):
            break
        if (
            any(token in document.line_starts for token in range(stop, start + 1))
            or _is_brand(term)
            or _is_brand(following)
        ):
            break
        if following.concept in parts:
            break
        parts.append(following.concept)
        stop = end
        if known := lexicon.products.get(combine(parts).drug):
            best = Candidate(first, stop, known, LISTED)
    return best


def _is_brand(term: Term) -> bool:
    return term.name.istitle() and len(term.name) > 4
