"""Find the drug that replaces a stopped one."""

import re

from medtrail.model.decision import Decision
from medtrail.text.cues import CUE_OF
from medtrail.text.document import Document

_NEIGHBOURS = 5
_REACH = 45
_REPLACES_NEXT = re.compile(
    r"\b(?:instead of|in place of|in lieu of|substituted for|to replace|replac(?:es|ed|ing)$|from$)"
)
_LEADS_TO = re.compile(r"- >|→|\bin favou?r of\b")
_PREPOSITIONS = frozenset({"to", "by", "with", "for"})


def switched_to(document: Document, decisions: list[Decision], index: int) -> str:
    """Return the ingredient that takes the place of `decisions[index]`, an ending, or ""."""
    old = decisions[index]
    later = decisions[index + 1 : index + 1 + _NEIGHBOURS]
    earlier = decisions[max(0, index - 2) : index][::-1]
    options = [new for new in (*later, *earlier) if _could_replace(document, old, new)]
    said = (
        new for new in options if _said_to_replace(document, old, new, decisions[index + 1 : index + 1 + _NEIGHBOURS])
    )
    implied = (new for new in options if _implied_to_replace(document, old, new))
    new = next(said, None) or next(implied, None)
    return new.candidate.concept.drug if new else ""


def _could_replace(document: Document, old: Decision, new: Decision) -> bool:
    first, second = sorted((old.candidate, new.candidate), key=lambda name: name.first)
    _, sentence_end = document.sentence(first.first)
    return (
        new.kind in ("drug", "supplement")
        and new.event not in ("considered", "not_taken", "allergy", "other")
        and new.candidate.concept.drug != old.candidate.concept.drug
        and second.first - first.stop <= _REACH
        and document.sentence(second.first)[0] <= sentence_end
    )


def _said_to_replace(document: Document, old: Decision, new: Decision, later: list[Decision]) -> bool:
    """Match "X was changed to Y", "switched from X to Y", "Y instead of X" and their like."""
    words, (opening, closing) = document.words, document.sentence(old.candidate.first)
    if new.candidate.first < old.candidate.first:
        return new.candidate.first >= opening and bool(
            _REPLACES_NEXT.search(" ".join(words[new.candidate.stop : old.candidate.first]))
        )
    between = words[old.candidate.stop : new.candidate.first]
    verbs = [at for at, word in enumerate(between, old.candidate.stop) if CUE_OF.get(word) == "switch"]
    for other in later:  # in "Stopped X. Changed Z to Y", Y replaces Z
        if verbs and other.candidate.first < new.candidate.first and other.candidate.concept != old.candidate.concept:
            own_sentence = other.candidate.first >= closing or other.candidate.first > verbs[0]
            if own_sentence and (other.status == "discontinued" or other.candidate.first > verbs[-1]):
                return False
    lead = words[max(opening, old.candidate.first - 8) : old.candidate.first]
    led = new.candidate.first < closing and any(CUE_OF.get(word) == "switch" for word in lead)
    return (
        (bool(verbs or led) and not _PREPOSITIONS.isdisjoint(between[-6:]))
        or bool(_LEADS_TO.search(" ".join(between[-5:])))
        or "instead" in words[new.candidate.first - 4 : new.candidate.stop + 6]
    )


def _implied_to_replace(document: Document, old: Decision, new: Decision) -> bool:
    """Match "stopped X and started Y", where the model reads a switch or Y is of X's group."""
    if new.status != "started" or old.event == "past":
        return False
    group = old.candidate.concept.group
    alike = group not in ("", "other") and group == new.candidate.concept.group
    return old.reason == "switch" or (
        alike and document.sentence(old.candidate.first) == document.sentence(new.candidate.first)
    )
