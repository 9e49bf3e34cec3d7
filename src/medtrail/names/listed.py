"""Match the vocabulary against a note."""

import re

from medtrail.names.candidate import AMBIGUOUS, LISTED, Candidate
from medtrail.names.context import has_dose, has_event_word, is_list_item, stands_as_drug
from medtrail.names.lexicon import REGIMEN, Lexicon, Term, combine, everyday_words, name_words
from medtrail.text.document import Document

_INSIDE_NAME = frozenset("-/.+&#(),")
_SALTS = frozenset(
    """sodium potassium calcium hcl hbr hydrochloride dihydrochloride hydrobromide sulfate sulphate bisulfate acetate
    phosphate diphosphate succinate tartrate bitartrate maleate malate mesylate mesilate dimesylate besylate besilate
    tosylate fumarate citrate propionate dipropionate furoate valerate butyrate decanoate undecanoate acetonide bromide
    hyclate monohydrate dihydrate trihydrate disodium oxalate palmitate gluconate carbonate cypionate enanthate pamoate
    xinafoate lactate stearate estolate ethylsuccinate oleate methylsulfate napsylate tromethamine meglumine axetil proxetil
    medoxomil cilexetil etexilate mofetil fosamil marboxil dipivoxil pivoxil aceponate pivalate hemisuccinate""".split()
)
_MINERALS = frozenset(("sodium", "potassium", "calcium"))
_RELEASES = frozenset("xl xr er sr cr cd la ds dr ec ir mr odt hfa xt es lar forte retard".split())
_CLASS_HEADS = frozenset("agent agents drug drugs medication medications meds medicine medicines".split())
SUFFIXES = _SALTS | _RELEASES | _CLASS_HEADS | {"-"}
_LAB_BEFORE = frozenset("serum plasma urinary urine ionized ionised".split())
_LAB_AFTER = frozenset("level levels deficiency concentration concentrations resistant".split())
_SAFE_LENGTH = 8  # words that join into so long a name seldom do so by chance, as "as a" does
_LONGEST_COMBINATION = 4
_LINE_BREAK = re.compile(r"[ \t]*[\r\n]\s*")
# Words so common that only a dose or a list makes them a drug: "continue same" and "mom stopped" are not SAMe and MOM.
_FUNCTION_WORDS = frozenset("at it as is am an or on in be me my no of so to us we he do go if her all for was".split())
_PLAIN_WORDS = _FUNCTION_WORDS | frozenset(
    "same mom act art cart prep pop ice rice chop ripe ace cap map tip aim beam smile flag maid ad ten bid dip".split()
)

_Match = tuple[int, int, Term]


def find_listed(document: Document, lexicon: Lexicon) -> list[Candidate]:
    """Return the longest vocabulary names, left to right, with their salts and release forms."""
    matches = _matches(document, lexicon)
    words, count = document.words, len(document.words)
    everyday = everyday_words()
    named = {
        token
        for first, stop, term in matches
        if not term.needs_cue
        and (stop > first + 1 or words[first] not in everyday or term.concept.kind == "supplement")
        for token in (first, stop - 1)
        if words[token] not in _PLAIN_WORDS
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
            source = _source(document, first, stop, term, named)
            if source is None:
                continue
            candidate = Candidate(first, stop, term.concept, source)
        if candidate.stop < count and words[candidate.stop] in SUFFIXES:
            take_suffixes(document, candidate)
        taken = candidate.stop
        found.append(candidate)
    return found


def take_suffixes(document: Document, candidate: Candidate) -> None:
    """Extend a name over "sodium", "XL" or "agents", but not over the next item of a list or a lab value."""
    words, kind = document.words, candidate.concept.kind
    while candidate.stop < len(words) and kind != "unnamed":
        stop = candidate.stop
        if words[stop] == "-" and stop + 1 < len(words) and words[stop + 1] in _RELEASES:
            stop += 1
        word, following = words[stop], words[stop + 1] if stop + 1 < len(words) else ""
        if stop in document.line_starts or candidate.stop in document.line_starts:
            return
        if kind == "class":
            candidate.stop += word in _CLASS_HEADS and following != ":"
            return
        if word not in _RELEASES and word not in _SALTS:
            return
        if word in _MINERALS and (following in _SALTS or following in ("chloride", "level") or kind != "drug"):
            return
        if (word in ("dr", "mr") and following == ".") or (word == "er" and following == "visit"):
            return
        candidate.stop = stop + 1


def _matches(document: Document, lexicon: Lexicon) -> list[_Match]:
    """Join tokens for as long as they begin a name. Punctuation and line breaks inside a name are passed over."""
    words, prefixes, forms, count = document.words, lexicon.prefixes, lexicon.forms, len(document.words)
    following = [*words[1:], ""]
    firsts = [
        index
        for index, word in enumerate(words)
        if word in prefixes
        and (word in forms or word + following[index] in prefixes or following[index] in _INSIDE_NAME)
    ]
    matches = []
    taken = 0
    for first in firsts:
        if first < taken:
            continue
        key, stop, best = words[first], first + 1, None
        while key in prefixes:
            term = forms.get(key)
            if term and (stop == first + 1 or _fits(document, first, stop, term, lexicon)):
                best = (first, stop, term)
            if stop < count and words[stop] in _INSIDE_NAME:
                if words[stop] in ".,()" and not _may_hold(document, stop):
                    break
                stop += 1
            if stop == count or not words[stop]:
                break
            key += words[stop]
            stop += 1
        if best:
            taken = best[1]
            matches.append(best)
    return matches


def _may_hold(document: Document, mark: int) -> bool:
    """Tell whether a mark can lie inside a name, as in "St. John's wort", "vit. D" and "Tylenol No. 3"."""
    words = document.words
    if words[mark] == ".":
        return len(words[mark - 1]) < 4
    return words[mark] != ")" and mark + 1 < len(words) and words[mark + 1].isdigit() and len(words[mark - 1]) == 1


def _fits(document: Document, first: int, stop: int, term: Term, lexicon: Lexicon) -> bool:
    """Refuse runs of tokens that spell a name only by chance."""
    written, words = document.quote(first, stop), document.words
    if written.lower() == term.name.lower():
        return not any(token in document.line_starts for token in range(first + 1, stop)) or " " in written
    expected, got = name_words(term.name), name_words(written)
    if "".join(expected).isdigit():
        return False  # "7/3" is a date, where "7+3" is a regimen
    if term.concept.drug_class == REGIMEN and "/" in written and "/" not in term.name:
        return False  # "carbo/taxol" names two drugs, where "CarboTaxol" names one regimen
    breaks_as_name = len(got) <= len(expected) and got[0] == expected[0]
    for token in range(first + 1, stop):
        if token not in document.line_starts:
            continue
        # Two items of a list are not one name, but a name that the margin cut in two is.
        if words[token] in _INSIDE_NAME or words[token].isdigit() and words[stop : stop + 1] in (["."], [")"]):
            return False
        head, tail = (lexicon.forms.get("".join(part)) for part in (words[first:token], words[token:stop]))
        if head and tail and head.concept.kind != "unnamed" and not tail.ambiguous and tail.concept != term.concept:
            return False
        if len(words[token]) > 1 and document.quote(token, token + 1).istitle() and (tail or not breaks_as_name):
            return False
    if breaks_as_name:
        return len(term.name) > 3 or " " not in written or written[-1].isdigit()
    spaced = " " in _LINE_BREAK.sub("", written).replace("- ", "-")
    if term.ambiguous:
        return len(term.name) > 3 and not spaced and (len(term.name) >= _SAFE_LENGTH or "-" in written)
    if len(term.name) >= _SAFE_LENGTH:
        return True
    return len(term.name) > 3 and written[-1].isdigit() if spaced else len(term.name) > 3 or not written.islower()


def _source(document: Document, first: int, stop: int, term: Term, named: set[int]) -> str | None:
    """Say how sure a match is, or None where it is too unlikely to be worth the model's reading."""
    words, doubtful = document.words, term.needs_cue
    if stop == first + 1 and (term.ambiguous or words[first] in everyday_words()):
        word, written = words[first], document.quote(first, stop)
        as_listed = written in (term.name, term.name + "s")
        if word.isdigit():
            return None
        # "retina" and "CAD" spell Retin-A and Ca/D only by chance.
        if word in _PLAIN_WORDS or (not term.name.isalnum() and word in everyday_words()):
            if not as_listed or _is_shouted(document, first):
                return AMBIGUOUS if _plain_word_is_drug(document, first, named) else None
        elif not as_listed and not term.name.islower():
            doubtful = doubtful or term.ambiguous
    if doubtful:
        return AMBIGUOUS if stands_as_drug(document, first, stop, named) else None
    if not term.ambiguous:
        return LISTED
    after = words[stop : stop + 2]
    if (first and words[first - 1] in _LAB_BEFORE) or (after and after[-(after[0] == "-")] in _LAB_AFTER):
        return None
    return AMBIGUOUS


def _plain_word_is_drug(document: Document, token: int, named: set[int]) -> bool:
    words = document.words
    if words[token] in _FUNCTION_WORDS or (token and words[token - 1] == "the"):
        return False
    if has_dose(document, token, token + 1):
        return True
    written = document.quote(token, token + 1)
    if written.islower():
        return False
    if is_list_item(document, token, token + 1, named):
        return True
    return written.isupper() and not _is_shouted(document, token) and has_event_word(document, token, token + 1)


def _is_shouted(document: Document, token: int) -> bool:
    """Tell whether a token lies in text that is all in capitals, where its own capitals say nothing."""
    start = document.starts[token]
    return document.text[max(0, start - 25) : start + 30].isupper()


def _one_product(document: Document, matches: list[_Match], lexicon: Lexicon) -> Candidate | None:
    """Tell "lisinopril/HCTZ", a known combination, from "vanc/Zosyn" and "cisplatin/etoposide", which are two drugs."""
    words, best = document.words, None
    first, stop, term = matches[0]
    parts = [term.concept]
    for start, end, following in matches[1:]:
        between = words[stop:start]
        if len(between) > 2 or any(word not in "-/" and word not in _SALTS for word in between):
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
        known = lexicon.concepts.get(combine(parts).drug)
        if known and known.drug_class != REGIMEN:
            best = Candidate(first, stop, known, LISTED)
    return best


def _is_brand(term: Term) -> bool:
    return term.name.istitle() and len(term.name) > 4
