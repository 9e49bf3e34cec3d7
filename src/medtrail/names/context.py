"""Tell whether a word stands where the name of a drug would."""

from collections.abc import Container

from medtrail.text.cues import CUE_OF
from medtrail.text.document import Document
from medtrail.text.sections import MEDICATION_LISTS

UNITS = frozenset(
    """mg mcg g gm ug μg units unit iu meq ml mgs milligrams micrograms grams puffs tabs tablets tab tablet capsule
    capsules cap caps drops""".split()
)
AFTER_NAME = frozenset(
    """twice thrice daily nightly weekly monthly bid tid qid qd qhs qam qpm prn po iv od bd tds nocte mane b.i.d. t.i.d.
    q.d. p.o. p.r.n. q.i.d. q.h.s. tablet tablets tabs cream ointment drops gel inhaler injection injections infusion
    capsules patch spray gtt drip shots patches syrup lotion shampoo supplement supplements supplementation therapy
    regimen chemotherapy chemo protocol""".split()
)
_ROUTES = frozenset("on oral iv intravenous topical po daily".split())
_PREPOSITIONS = frozenset("on of with to from including namely use used dose".split())
_FILLERS = frozenset("was were is has had been be being will then also her his the a now him some : to".split())
_SKIPPED_BEFORE = _FILLERS | _ROUTES | _PREPOSITIONS | {"patient", "pt", "new", "called", "over", "back"}
_LIST_JOINS = frozenset((",", "and", "or", "/", "+", "plus", "(", ")", "&", ";", "-", "with"))
_EVENT_CUES = frozenset(("stop", "hold", "switch", "start", "restart", "continue", "give", "dose_change"))
_EVENT_WORDS = frozenset(word for word, cue in CUE_OF.items() if cue in _EVENT_CUES) | frozenset(
    """treated allergy intolerant tried trying failed took taken cycles cycle course doses allergic tolerating tolerate
    tolerated s/p recommend recommended suggested rx inj tab""".split()
)
_NAME_LISTS = MEDICATION_LISTS | {"allergies"}
_DRUG_TALK = _EVENT_WORDS | frozenset("rx inj tab syp helped helps helping previously prev vials".split())
_TITLES = frozenset("dr mr mrs ms miss prof nurse".split())
_EPONYMS = frozenset(
    """syndrome disease hospital university clinic center centre catheter classification criteria score scale test sign
    maneuver procedure forceps clamp retractor suture sutures stent mesh dressing drain needle""".split()
)
_NEAR = 6
_PER_VOLUME = frozenset(("dl", "l", "ml"))


def has_dose(document: Document, first: int, stop: int) -> bool:
    """Tell whether an amount, a route or a form goes with the tokens `first:stop`."""
    words = document.words
    after = words[stop : stop + 6]
    if after and (after[0] in AFTER_NAME or after[0] in "®™"):
        return True
    if not UNITS.isdisjoint(after):
        for index, word in enumerate(after[:4]):
            if word in UNITS:
                return (
                    index > 0
                    and after[index - 1][:1].isdigit()
                    and _PER_VOLUME.isdisjoint(after[index + 2 : index + 3])
                )
            if word in ".;" or stop + index in document.line_starts:
                break
    if len(after) > 1 and after[1] in AFTER_NAME and after[0].isdigit():
        return True
    return first > 1 and words[first - 1 - (words[first - 1] == "of")] in UNITS and first not in document.line_starts


def has_event_word(document: Document, first: int, stop: int) -> bool:
    """Tell whether the tokens are the subject or the object of a word such as "stopped"."""
    words = document.words
    for word in reversed(words[max(0, first - 5) : first]):
        if word not in _SKIPPED_BEFORE or word in _EVENT_WORDS:
            if word in _EVENT_WORDS:
                return True
            break
    for word in words[stop : stop + 5]:
        if word not in _FILLERS:
            return word in _EVENT_WORDS or (word == "on" and "hold" in words[stop : stop + 6])
    return False


def is_list_item(document: Document, first: int, stop: int, named: Container[int]) -> bool:
    """Tell whether the tokens are listed next to a known name, or under a heading of medications or allergies."""
    words = document.words
    if first and words[first - 1] in _LIST_JOINS and (first - 2 in named or first - 3 in named):
        return True
    if (stop + 1 in named or stop + 2 in named) and words[stop] in _LIST_JOINS:
        return True
    if first > 1 and words[first - 1] == "[" and first - 2 in named:
        return True
    return document.heading(first).section in _NAME_LISTS


def stands_as_drug(document: Document, first: int, stop: int, named: Container[int]) -> bool:
    """Tell whether anything around the tokens suggests a drug. `named` holds the tokens of the names found so far."""
    if has_dose(document, first, stop) or has_event_word(document, first, stop):
        return True
    before = document.words[first - 1] if first else ""
    return before in _ROUTES or is_list_item(document, first, stop, named)


def may_be_brand(document: Document, first: int, stop: int, named: set[int]) -> bool:
    """Tell whether a capitalised word follows "with" or "of", or is near a drug or an event word, and is no surname."""
    words = document.words
    before = words[max(0, first - 2) : first]
    if not _TITLES.isdisjoint(before) or not _EPONYMS.isdisjoint(words[stop : stop + 3]):
        return False
    if before and before[-1] in _PREPOSITIONS:
        return True
    opening, closing = document.sentence(first)
    if first - 1 > opening and words[first - 1].isalpha() and document.quote(first - 1, first).istitle():
        return False
    near = range(max(opening, first - _NEAR), min(closing, stop + _NEAR))
    return not named.isdisjoint(near) or not _DRUG_TALK.isdisjoint(words[near.start : near.stop])
