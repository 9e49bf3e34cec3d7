"""Find the runs of tokens that spell a name of the vocabulary."""

import re

from medtrail.names.lexicon import OPENING, REGIMEN, Lexicon, Term, everyday_words, name_words
from medtrail.text.document import Document

_INSIDE_NAME = frozenset("-/.+&#(),'")
_PARTING = frozenset(".,()")
_SAFE_LENGTH = 8  # words that join into so long a name seldom do so by chance, as "as a" does
_LINE_BREAK = re.compile(r"[ \t]*[\r\n]\s*")

Match = tuple[int, int, Term]


def find_matches(document: Document, notable: list[int], lexicon: Lexicon) -> list[Match]:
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
            match = _overtaking(document, match, lexicon) or match
            taken = match[1]
            matches.append(match)
    return matches


def _overtaking(document: Document, match: Match, lexicon: Lexicon) -> Match | None:
    """Return a name with a better claim to a match's last word, as "vitamin D" has after "daily"."""
    first, stop, _ = match
    if stop == first + 1 or lexicon.match(document.words[first]) or document.words[first] not in everyday_words():
        return None
    later = _longest_name(document, stop - 1, lexicon)
    return later if later and later[1] > stop and later[2].concept.kind != "class" else None


def _longest_name(document: Document, first: int, lexicon: Lexicon) -> Match | None:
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
        if words[token] in _INSIDE_NAME or (words[token].isdigit() and words[stop : stop + 1] in (["."], [")"])):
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
