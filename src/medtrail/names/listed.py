"""Match the vocabulary against a note."""

import re

from medtrail.names.candidate import AMBIGUOUS, LISTED, Candidate
from medtrail.names.context import has_dose, has_event_word, is_list_item, stands_as_drug
from medtrail.names.lexicon import OPENING, REGIMEN, Lexicon, Term, combine, everyday_words, name_words
from medtrail.text.document import Document

_INSIDE_NAME = frozenset("-/.+&#(),'")
_PARTING = frozenset(".,()")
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
_BEFORE_RESULT = frozenset(("-", "of", "is", "was", ":", "="))
_SAFE_LENGTH = 8  # words that join into so long a name seldom do so by chance, as "as a" does
_LONGEST_COMBINATION = 4
_LINE_BREAK = re.compile(r"[ \t]*[\r\n]\s*")
# Words so common that only a dose or a list makes them a drug: "continue same" and "mom stopped" are not SAMe and MOM.
_FUNCTION_WORDS = frozenset("at it as is am an or on in be me my no of so to us we he do go if her all for was".split())
_PLAIN_WORDS = _FUNCTION_WORDS | frozenset(
    "same mom act art cart prep pop ice rice chop ripe ace cap map tip aim beam smile flag maid ad ten bid dip".split()
)

_Match = tuple[int, int, Term]


def find_listed(document: Document, notable: list[int], lexicon: Lexicon) -> list[Candidate]:
    """Return the longest vocabulary names, left to right, with their salts and release forms.

    `notable` lists the tokens outside `Lexicon.without_anchors`: every name has one among its first two words.
    """
    matches = _matches(document, notable, lexicon)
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


def _matches(document: Document, notable: list[int], lexicon: Lexicon) -> list[_Match]:
    """Try a name at each notable token, and at the word before it."""
    words, openings = document.words, lexicon.openings
    matches = []
    taken = 0
    for token in notable:
        if token < taken:
            continue
        word, match = words[token], None
        piece = word if word.isalnum() else _bare(word)
        before = token - 1
        if piece and before > 0 and words[before] in _INSIDE_NAME:
            before -= 1
        if before >= taken and (words[before] + piece)[:OPENING] in openings:
            match = _longest_name(document, before, lexicon)
        if piece[:OPENING] in openings and (match is None or match[1] <= token):
            match = _longest_name(document, token, lexicon)
        if match:
            taken = match[1]
            matches.append(match)
    return matches


def _longest_name(document: Document, first: int, lexicon: Lexicon) -> _Match | None:
    """Join tokens for as long as they begin a name. Punctuation and line breaks inside a name are passed over."""
    words, count = document.words, len(document.words)
    key, stop, best = "", first, None
    while stop < count and (word := _bare(words[stop])):
        key += word
        stop += 1
        term = lexicon.match(key)
        if term and (stop == first + 1 or _fits(document, first, stop, term, lexicon)):
            best = (first, stop, term)
        if not lexicon.begins_name(key):
            break
        if stop < count and words[stop] in _INSIDE_NAME:
            stop += 1
    return best


def _bare(word: str) -> str:
    """Return a token as it stands in a key: "John's" and "A.S.A." lose their marks, and a lone mark is nothing."""
    if word.isalnum():
        return word
    return word.replace("'", "").replace(".", "") if word[:1].isalpha() else ""


def _fits(document: Document, first: int, stop: int, term: Term, lexicon: Lexicon) -> bool:
    """Refuse runs of tokens that spell a name only by chance."""
    written, words = document.quote(first, stop), document.words
    if written.lower() == term.name.lower():
        return not any(token in document.line_starts for token in range(first + 1, stop)) or " " in written
    for mark in range(first + 1, stop - 1):
        # A comma or a full stop parts two names, unless it ends a short form, as in "St. John's wort" and "vit. D".
        if (
            words[mark] in _PARTING
            and words[mark] not in term.name
            and (words[mark] != "." or len(words[mark - 1]) > 3)
        ):
            return False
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
        head, tail = (lexicon.match("".join(part)) for part in (words[first:token], words[token:stop]))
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
    return None if _is_lab_test(document, first, stop, term) else AMBIGUOUS


def _is_lab_test(document: Document, first: int, stop: int, term: Term) -> bool:
    """Recognise the plainest cases: "serum calcium", "iron deficiency", "potassium of 4.2"."""
    words = document.words
    if first and words[first - 1] in _LAB_BEFORE:
        return True
    after = stop + (stop < len(words) and words[stop] in _BEFORE_RESULT)
    if after >= len(words) or after in document.line_starts:
        return False
    if words[after] in _LAB_AFTER:
        return after == stop or words[stop] == "-"
    is_decimal = words[after][:1].isdigit() and "." in words[after]
    return is_decimal and term.concept.group == "mineral" and not has_dose(document, first, after)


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
        if known := lexicon.products.get(combine(parts).drug):
            best = Candidate(first, stop, known, LISTED)
    return best


def _is_brand(term: Term) -> bool:
    return term.name.istitle() and len(term.name) > 4
