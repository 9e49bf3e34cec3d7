"""Match the vocabulary against a note."""

from medtrail.names.candidate import AMBIGUOUS, LISTED, Candidate
from medtrail.names.lexicon import JOINER, Lexicon, Term, combine, name_words
from medtrail.text.document import Document

_INSIDE_NAME = frozenset("-/.+&")
_SALTS = frozenset(
    """sodium potassium calcium hcl hydrochloride dihydrochloride hydrobromide sulfate sulphate acetate phosphate succinate
    tartrate bitartrate maleate mesylate besylate fumarate citrate propionate dipropionate furoate valerate decanoate
    acetonide bromide hyclate monohydrate disodium oxalate palmitate gluconate carbonate cypionate enanthate""".split()
)
_MINERALS = frozenset(("sodium", "potassium", "calcium"))
_RELEASES = frozenset("xl xr er sr cr cd la ds dr ec ir mr odt hfa otc xt".split())
_SAFE_LENGTH = 8  # words that join into so long a name seldom do so by chance, as "as a" does


def find_listed(document: Document, lexicon: Lexicon) -> list[Candidate]:
    """Return the longest vocabulary names, left to right, with their salts and release forms."""
    words = document.words
    keys = "\n".join(words).replace("'", "").split("\n") if words else []
    prefixes, terms, count = lexicon.prefixes, lexicon.terms, len(words)
    found: list[Candidate] = []
    taken = 0
    for first in [index for index, key in enumerate(keys) if key in prefixes]:
        if first < taken:
            continue
        key, stop, best = keys[first], first + 1, None
        while key in prefixes:
            term = terms.get(key) or (terms.get(key[:-1]) if key[-1] == "s" and len(key) > 3 else None)
            if term and _fits(document, first, stop, term):
                best = Candidate(first, stop, term.concept, AMBIGUOUS if term.ambiguous else LISTED)
            if stop < count and keys[stop] in _INSIDE_NAME and (keys[stop] != "." or len(key) < 4):
                stop += 1
            if stop == count or not keys[stop]:
                break
            key += keys[stop]
            stop += 1
        if best:
            _take_suffixes(document, best)
            taken = best.stop
            if found and _is_one_product(document, found[-1], best, lexicon):
                previous = found.pop()
                concept = combine((previous.concept, best.concept))
                best = Candidate(previous.first, best.stop, lexicon.concepts[concept.drug], LISTED)
            found.append(best)
    return found


def _fits(document: Document, first: int, stop: int, term: Term) -> bool:
    """Refuse matches that only the loose indexing of names allows."""
    written = document.quote(first, stop)
    if term.ambiguous and term.name.isupper() and written.islower() and written in _WORDS_TOO:
        return False
    if stop - first == 1:
        # "Arts" is no plural of "ART", nor "AIDS" of "aid".
        return len(term.name) > 4 or len(written) <= len(term.name) or written.endswith("s") and not written.istitle()
    if any(token in document.line_starts for token in range(first + 1, stop)):
        # Two items of a list are not one name, but a word cut in two is.
        return len(name_words(term.name)) == 1 or not any(line[:1].isupper() for line in written.split()[1:]) and (
            JOINER not in term.concept.drug
        )
    if len(term.name) >= _SAFE_LENGTH or (len(term.name) > 4 and " " not in written.replace("- ", "-")):
        return True
    return name_words(written) == name_words(term.name) or written[-1].isdigit() and len(term.name) > 3


_WORDS_TOO = frozenset(
    "art ice chop ripe ace cap act map tip ac at it as is am an ad or on in be me my no of so to us we he do go if pit"
    " ten tac bid fec flot dip ivy arb".split()
)


def _take_suffixes(document: Document, candidate: Candidate) -> None:
    """Extend a drug's name over "sodium" and "XL", but not over the next item of a list or a lab value."""
    words = document.words
    while candidate.concept.kind != "class" and candidate.stop < len(words):
        stop = candidate.stop
        if words[stop] == "-" and stop + 1 < len(words) and words[stop + 1] in _RELEASES:
            stop += 1
        word, following = words[stop], words[stop + 1] if stop + 1 < len(words) else ""
        if stop in document.line_starts or not (word in _RELEASES or word in _SALTS):
            return
        if word in _MINERALS and (following in _SALTS or following == "chloride" or candidate.concept.kind != "drug"):
            return
        if word in ("dr", "mr", "cr", "er") and following in (".", "visit"):
            if word in ("dr", "mr") or following == "visit":
                return
        candidate.stop = stop + 1


def _is_one_product(document: Document, left: Candidate, right: Candidate, lexicon: Lexicon) -> bool:
    """Tell "lisinopril/HCTZ", a known combination, from "vanc/Zosyn", which is two drugs."""
    return (
        right.first == left.stop + 1
        and document.words[left.stop] in "-/"
        and right.first not in document.line_starts
        and left.stop not in document.line_starts
        and left.concept != right.concept
        and (known := lexicon.concepts.get(combine((left.concept, right.concept)).drug)) is not None
        and known.group != "chemotherapy"
    )
