"""Propose names that are in no table, from their shape and the words around them."""

import re
from functools import cache
from importlib.resources import files

from medtrail.names.candidate import MISSPELT, PHRASE, UNLISTED, Candidate
from medtrail.names.lexicon import Concept
from medtrail.names.spelling import Speller
from medtrail.text.cues import CUE_OF
from medtrail.text.document import Document
from medtrail.text.sections import MEDICATION_LISTS

_STEM = re.compile(
    r"(?:[mnr]ab|[nlrsb]ib|pril|sartan|olol|dipine|statin|azole|[cx]illin|m[yi]cin|cycline|oxacin|vir|vudine|parin|xaban"
    r"|gatran|gliptin|gliflozin|tide|azepam|zolam|caine|[ai]sone|olone|onide|platin|taxel|rubicin|tecan|abine|[ae]mide"
    r"|triptan|setron|dronate|[rd]one|[ia]dine|[ai]zine|apine|etine|amine|terol|profen|cept|penem|fungin|ant|[ai]fen"
    r"|mustine|leucel|siran|rsen|limus|grel|phylline|quine|ium|[aeo]xil|stat)e?$|^(?:ce[fp]|sul[fp]|gli|anti[a-z]{4})"
)
_UNITS = frozenset("mg mcg g gm ug μg units unit iu meq ml mgs milligrams micrograms grams puffs tabs tablets".split())
_BEFORE = frozenset("on of with to from including namely oral iv intravenous topical po daily take use used dose".split())
_AFTER = frozenset(
    """daily bid tid qid qd qhs prn po iv od bd tds nocte b.i.d. t.i.d. q.d. p.o. p.r.n. q.i.d. tablet tablets tabs cream
    ointment drops gel inhaler injection injections infusion capsules patch spray therapy regimen chemotherapy
    protocol""".split()
)
_AUXILIARIES = frozenset("was were is has had been be will then also her his the a now".split())
_LIST_JOINS = frozenset((",", "and", "or", "/", "+", "plus", "(", ")", "&", ";", "-"))
_EVENT_CUES = frozenset(("stop", "hold", "switch", "start", "restart", "continue", "give", "dose_change"))
_EVENT_WORDS = frozenset(word for word, cue in CUE_OF.items() if cue in _EVENT_CUES) | {"tried", "failed"}
_PHRASE_HEADS = {
    **dict.fromkeys("inhibitor inhibitors blocker blockers agonist agonists antagonist antagonists".split(), "class"),
    **dict.fromkeys("analog analogs analogue analogues agents".split(), "class"),
    **dict.fromkeys("vaccine vaccines vaccination immunization booster".split(), "drug"),
    **dict.fromkeys("extract gummies".split(), "supplement"),
}
_GENERAL_HEADS = frozenset("medication medications meds medicine medicines drugs pill pills supplement supplements".split())
_NO_MODIFIER = frozenset(
    """the a an her his my their your this that these those all any no of on to and or with for in by other some new home
    current same such several many multiple both is are was were as from regular usual own outpatient discharge present
    following oral iv two three more which what about over counter prescription following above previous""".split()
)


@cache
def everyday_words() -> frozenset[str]:
    """Return the words that are common in notes and are not names. The model recipe writes the list."""
    return frozenset(files(__package__).joinpath("everyday_words.txt").read_text("utf-8").split())


def find_unlisted(document: Document, listed: list[Candidate], speller: Speller) -> list[Candidate]:
    """Return misspellings, unknown words that stand where a drug would, and phrases such as "PARP inhibitor"."""
    words, everyday = document.words, everyday_words()
    named = {token for candidate in listed for token in range(candidate.first, candidate.stop)}
    found: list[Candidate] = []
    for token in [index for index, word in enumerate(words) if word not in everyday or word in _PHRASE_HEADS]:
        word = words[token]
        if token in named or not word.isalpha() or len(word) < 2 or len(word) > 40:
            continue
        if word in _PHRASE_HEADS:
            candidate = _phrase(document, token, _PHRASE_HEADS[word], named)
        else:
            close, concept = speller.correct(word)
            if not (close or _stands_as_drug(document, token, named)):
                continue
            stop = _code_end(document, token, named)
            candidate = Candidate(token, stop, concept or _as_written(document, token, stop), MISSPELT if close else UNLISTED)
        if candidate:
            if found and found[-1].stop > candidate.first:
                found.pop()
            found.append(candidate)
            if candidate.source != UNLISTED or _STEM.search(word):
                named.update(range(candidate.first, candidate.stop))
    return found


def widen_general(document: Document, candidate: Candidate, named: set[int]) -> Candidate | None:
    """Read "migraine medication" as a class, where the vocabulary matched only "medication"."""
    word = document.words[candidate.first]
    if word not in _GENERAL_HEADS:
        return None
    return _phrase(document, candidate.first, "supplement" if word.startswith("supp") else "class", named)


def _phrase(document: Document, head: int, kind: str, named: set[int]) -> Candidate | None:
    words, first = document.words, head - 1
    if first < 0 or first in named or head in document.line_starts:
        return None
    if not words[first].isalnum() or words[first] in _NO_MODIFIER or words[first] in CUE_OF:
        return None
    while first and first > head - 6 and first - 1 not in named and document.ends[first - 1] == document.starts[first]:
        if not words[first - 1].isalnum() and words[first - 1] not in "-/":
            break
        first -= 1
    return Candidate(first, head + 1, _as_written(document, first, head + 1, kind), PHRASE)


def _as_written(document: Document, first: int, stop: int, kind: str = "drug") -> Concept:
    return Concept(" ".join(document.quote(first, stop).lower().split()), kind=kind)


def _code_end(document: Document, token: int, named: set[int]) -> int:
    """Take in the number of a trial drug, as in "BMS-986165"."""
    words, stop = document.words, token + 1
    if words[stop : stop + 1] == ["-"]:
        stop += 1
    joined = stop < len(words) and words[stop].isdigit() and not re.search(r"\s", document.quote(token, stop + 1))
    return stop + 1 if joined and stop not in named and _UNITS.isdisjoint(words[stop + 1 : stop + 2]) else token + 1


def _stands_as_drug(document: Document, token: int, named: set[int]) -> bool:
    words, word = document.words, document.words[token]
    before = ["", "", "", *words[max(0, token - 3) : token]][::-1]
    after = [*words[token + 1 : token + 7], "", "", "", "", "", ""]
    written = document.quote(token, token + 1)
    if len(word) < 4 and not written.isupper():
        return False
    if len(word) > 6 and _STEM.search(word):
        return True
    number = next((index for index in range(4) if after[index] in _UNITS), 0)
    if number and after[number - 1][:1].isdigit() and after[number + 2] not in ("dl", "l", "ml"):
        return True
    if after[0] in _AFTER or before[0] in _UNITS or (before[0] == "of" and before[1] in _UNITS):
        return True
    verb_before = next((word for word in before if word not in _AUXILIARIES and word not in _BEFORE), "")
    verb_after = next((word for word in after if word not in _AUXILIARIES), "")
    if verb_before in _EVENT_WORDS or verb_after in _EVENT_WORDS or before[0] == "on":
        return True
    if (before[0] in _LIST_JOINS and not named.isdisjoint((token - 2, token - 3))) or (
        after[0] in _LIST_JOINS and not named.isdisjoint((token + 2, token + 3))
    ):
        return True
    section = document.heading(token).section
    if section in MEDICATION_LISTS or section == "allergies":
        return True
    return written.istitle() and before[0] in _BEFORE
