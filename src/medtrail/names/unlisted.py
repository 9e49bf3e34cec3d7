"""Propose names that are in no table, from their shape and the words around them."""

import re

from medtrail.names.candidate import MISSPELT, UNLISTED, Candidate
from medtrail.names.context import AFTER_NAME, UNITS, has_dose, has_event_word, may_be_brand, stands_as_drug
from medtrail.names.lexicon import Concept, everyday_words
from medtrail.names.phrases import as_written
from medtrail.names.spelling import Speller
from medtrail.names.suffixes import SUFFIXES, take_suffixes
from medtrail.text.cues import CUE_OF
from medtrail.text.document import Document

_ENDINGS = tuple(
    stem + ending
    for stem in """mab nib lib rib sib pril sartan olol dipin statin azol cillin xillin mycin micin cyclin oxacin vir
    vudin parin xaban gatran gliptin gliflozin glutid patid azepam zolam cain ason ison olon onid platin taxel rubicin
    tecan abin semid triptan setron dronat idon odon tidin tadin azin izin apin etin pramin terol profen cept penem
    fungin pitant gepant exant ifen mustin leucel siran rsen limus grel phyllin quin ronium tropium mectin imod egron
    zomib golid zolomid urium oxil stat domid afil lukast""".split()
    for ending in ("", "e")
)
_BEGINNINGS = ("cef", "sulfa", "sulpha")
_CLASS_ENDINGS = ("ic", "ics", "ant", "ants", "ive", "ives", "als", "ary")
_NO_NAME_ENDINGS = tuple(
    """ing ed tion tions sion ness ment ments ously ally ently itis osis emia aemia ectomy otomy ostomy plasty scopy
    graphy pathy ological ical able ible less ful ous""".split()
)
_SHORT = 6
_LONGEST = 40
_BROKEN = re.compile(r"-?[ \t]*[\r\n]\s*")
_NEWLINE = re.compile(r"[\r\n]")
_TRIAL_CODE = re.compile(r"[A-Z]{2,4}-?\d{4,8}")
_INDENT = 10
_SPACE = re.compile(r"\s")


def find_unlisted(document: Document, token: int, named: set[int], speller: Speller) -> Candidate | None:
    """Return the misspelling or the unknown name that holds a word which is not an everyday one."""
    words = document.words
    word = words[token]
    if not 1 < len(word) < _LONGEST or word in CUE_OF or word in AFTER_NAME:
        return None
    if candidate := _misspelt_with_neighbour(document, token, named, speller):
        return candidate
    if "'" in word:
        return None
    first, stop = _broken_word(document, token, named, speller)
    if stop > first + 1:
        word = words[first] + words[stop - 1]
        if word in everyday_words():
            return None
    close, concept = speller.correct(word)
    # Short words and words such as "nauseated" fall near a name by chance.
    evident = close and len(word) > (_SHORT if concept else _SHORT + 2) and not word.endswith(_NO_NAME_ENDINGS)
    if (
        not evident
        and not (close and may_be_brand(document, first, stop, named))
        and not _may_be_name(document, first, stop, word, named, speller)
    ):
        return None
    if concept is None:
        broken = stop > first + 1
        stop = _name_end(document, stop, named, speller)
        concept = Concept(word) if broken else as_written(document, first, stop)
    candidate = Candidate(first, stop, concept, MISSPELT if close else UNLISTED)
    take_suffixes(document, candidate)
    return candidate


def find_trial_code(document: Document, number: int) -> Candidate | None:
    """Return the code that a number ends, such as "BI-1015550", whose letters alone are an everyday word."""
    first = number - 1 - (document.words[number - 1] == "-")
    if first < 0 or not _TRIAL_CODE.fullmatch(document.quote(first, number + 1)):
        return None
    if not UNITS.isdisjoint(document.words[number + 1 : number + 2]):
        return None
    if not (has_dose(document, first, number + 1) or has_event_word(document, first, number + 1)):
        return None
    return Candidate(first, number + 1, as_written(document, first, number + 1), UNLISTED)


def has_drug_shape(word: str) -> bool:
    """Tell whether a word is built like a generic name, or like a class such as "antipruritic"."""
    if len(word) < 7:
        return False
    return (
        word.endswith(_ENDINGS)
        or word.startswith(_BEGINNINGS)
        or (word[:4] == "anti" and word.endswith(_CLASS_ENDINGS))
    )


def _may_be_name(document: Document, first: int, stop: int, word: str, named: set[int], speller: Speller) -> bool:
    if has_drug_shape(word):
        return True
    written = document.quote(first, stop)
    if len(word) < 4 and written.islower():
        return False
    if len(word) > 6 and word.endswith(_NO_NAME_ENDINGS) and (len(word) > 8 or not written.istitle()):
        return False
    if stands_as_drug(document, first, stop, named):
        return True
    stop = _name_end(document, stop, named, speller)
    if stop > first + 1 and stands_as_drug(document, first, stop, named):
        return True
    return (
        written[0].isupper() and (len(word) > 5 or not written.isupper()) and may_be_brand(document, first, stop, named)
    )


def _misspelt_with_neighbour(document: Document, token: int, named: set[int], speller: Speller) -> Candidate | None:
    """Find a slip in a name of several words, such as "saw palmeto"."""
    words = document.words
    spans = []
    if token and words[token - 1] in speller.first_words:
        spans += [(token - 1, token + 2), (token - 1, token + 1)]
    if token + 1 < len(words) and words[token + 1] in speller.last_words:
        spans.append((token, token + 2))
    for first, stop in spans:
        if stop <= len(words) and document.line_starts.isdisjoint(range(first + 1, stop)):
            concept = speller.correct_phrase(" ".join(words[first:stop]).replace("'", ""))
            if concept:
                return Candidate(first, stop, concept, MISSPELT)
    return None


def _broken_word(document: Document, token: int, named: set[int], speller: Speller) -> tuple[int, int]:
    """Return the tokens of the word that a token is part of, where the margin cut it: "zorva-" and "tinib"."""
    words, text, starts, ends = document.words, document.text, document.starts, document.ends
    if not _NEWLINE.search(text, max(0, starts[token] - _INDENT), ends[token] + 4):
        return token, token + 1
    for first, last in ((token, token + 2), (token - 2, token), (token, token + 1), (token - 1, token)):
        if first < 0 or last >= len(words) or first in named or last in named:
            continue
        joined = words[first] + words[last]
        if not joined.isalpha() or not _BROKEN.fullmatch(text, ends[first], starts[last]):
            continue
        if last == first + 2:
            return first, last + 1
        # With no hyphen, only the shape of the whole shows that the two parts are one word.
        whole = has_drug_shape(joined) and not has_drug_shape(words[last]) and not has_drug_shape(words[first])
        if not document.quote(last, last + 1).istitle() and (
            speller.correct(joined)[1] or (whole and everyday_words().isdisjoint((words[first], words[last])))
        ):
            return first, last + 1
    return token, token + 1


def _name_end(document: Document, stop: int, named: set[int], speller: Speller) -> int:
    """Take in the number of a trial drug ("BMS-986165"), or a second unknown word ("gotu kola")."""
    words = document.words
    last = stop + (words[stop : stop + 1] == ["-"])
    if last >= len(words) or last in named or last in document.line_starts or stop in document.line_starts:
        return stop
    if words[last].isdigit():
        joined = not _SPACE.search(document.text, document.ends[stop - 1], document.starts[last])
        return last + 1 if joined and UNITS.isdisjoint(words[last + 1 : last + 2]) else stop
    word = words[last]
    if last > stop or word in everyday_words() or word in CUE_OF or word in SUFFIXES:
        return stop
    if not word.isalpha() or not 2 < len(word) < _LONGEST or word.endswith(_NO_NAME_ENDINGS):
        return stop
    return stop if has_drug_shape(word) or speller.correct(word)[0] else last + 1
