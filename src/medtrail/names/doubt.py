"""Judge how sure a match is, where its name has another sense."""

from medtrail.names.candidate import AMBIGUOUS, LISTED
from medtrail.names.context import has_dose, has_event_word, is_list_item, stands_as_drug
from medtrail.names.lexicon import Term, everyday_words
from medtrail.text.document import Document

_LAB_BEFORE = frozenset("serum plasma urinary urine ionized ionised".split())
_LAB_AFTER = frozenset("level levels deficiency concentration concentrations resistant".split())
_BEFORE_RESULT = frozenset(("-", "of", "is", "was", ":", "="))
# Words so common that only a dose or a list makes them a drug: "continue same" and "mom stopped" are not SAMe and MOM.
_FUNCTION_WORDS = frozenset("at it as is am an or on in be me my no of so to us we he do go if her all for was".split())
PLAIN_WORDS = _FUNCTION_WORDS | frozenset(
    "same mom act art cart prep pop ice rice chop ripe ace cap map tip aim beam smile flag maid ad ten bid dip".split()
)


def source_of(document: Document, first: int, stop: int, term: Term, named: set[int]) -> str | None:
    """Say how sure a match is, or None where it is too unlikely to be worth the model's reading."""
    words, doubtful = document.words, term.needs_cue
    if stop == first + 1 and (term.ambiguous or words[first] in everyday_words()):
        word, written = words[first], document.quote(first, stop)
        as_listed = written in (term.name, term.name + "s")
        if word.isdigit():
            return None
        # "retina" and "CAD" spell Retin-A and Ca/D only by chance.
        if word in PLAIN_WORDS or (not term.name.isalnum() and word in everyday_words()):
            if not as_listed or _is_shouted(document, first):
                return AMBIGUOUS if _plain_word_is_drug(document, first, named) else None
        elif not as_listed and not term.name.islower():
            doubtful = doubtful or term.ambiguous
    if term.everyday:
        return _everyday_source(document, first, stop, term, named)
    if doubtful:
        return AMBIGUOUS if stands_as_drug(document, first, stop, named) else None
    if not term.ambiguous:
        return LISTED
    return None if _is_lab_test(document, first, stop, term) else AMBIGUOUS


def _everyday_source(document: Document, first: int, stop: int, term: Term, named: set[int]) -> str | None:
    """Tell "started Thrive" from "started to thrive": a dose, a list or a capital within a sentence marks a name."""
    if not stands_as_drug(document, first, stop, named):
        return None if term.needs_cue else AMBIGUOUS
    if document.quote(first, stop).islower():
        marked = term.name.islower() and (stop > first + 1 or has_dose(document, first, stop))
    elif first == document.sentence(first)[0] or _is_shouted(document, first):
        marked = has_dose(document, first, stop) or is_list_item(document, first, stop, named)
    else:
        marked = True
    if term.needs_cue:
        return AMBIGUOUS if marked else None
    return LISTED if marked else AMBIGUOUS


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
