"""Find the word that carries a mention's event, and read from it whether the event is only planned."""

import re

from medtrail.model.decision import Decision
from medtrail.text.cues import CUE_OF
from medtrail.text.document import Document

_ENDING = frozenset({"stop", "hold", "switch", "finish"})
CUES_OF_EVENT = {
    **dict.fromkeys(("stop", "hold", "past"), _ENDING),
    **dict.fromkeys(("start", "restart"), frozenset({"start", "restart", "switch", "give"})),
    **dict.fromkeys(("increase", "decrease"), frozenset({"dose_change", "switch"})),
    "continue": frozenset({"continue", "finish"}),
    "given": frozenset({"give"}),
}
EVENT_CUES = frozenset().union(*CUES_OF_EVENT.values())
REACH = 40  # tokens each side of a name within which its details stand

_ORDERS = frozenset(
    """stop discontinue d/c dc cease quit hold withhold pause suspend omit skip complete finish switch change replace
    transition convert swap start begin initiate commence add prescribe try trial restart resume continue cont take
    refill increase decrease reduce titrate taper wean give""".split()
)
_INTENT = re.compile(
    r"\b(?:will|shall|should|must|please|plans?|planning|planned|(?:i|we|she|he|you)'ll|let's|let us|need(?:s)? to"
    r"|(?:is|are|am|going|like|want|wants|due|scheduled|agrees|agreed) to|to be|(?:would|could) you|grateful if"
    r"|(?:advised|instructed|told|asked|counseled|counselled)(?: \S+){0,2} to)\b"
)
_DONE = re.compile(r"\b(?:did|does|do|had|has|have|having|was|were|been|able|unable|decided|elected|chose|on|a|the)\b")
_HABIT = frozenset({"i", "they", "we", "you", "she", "he", "patient", "pt", "who"})
_CLAUSE_ENDS = frozenset({";", "but", "however", "which", "so", "because", "although", "since"})


def surroundings(document: Document, decision: Decision) -> tuple[int, int]:
    """Return the tokens of a mention's sentence that lie within reach of it."""
    first, stop = document.sentence(decision.candidate.first)
    name = decision.candidate
    return max(first, name.first - REACH), max(min(stop, name.stop + REACH), name.stop)


def event_verb(document: Document, decision: Decision) -> int | None:
    """Return the token nearest to the name, in its sentence, that signals its event."""
    cues, name, words = CUES_OF_EVENT.get(decision.event), decision.candidate, document.words
    if not cues:
        return None
    verbs = [token for token in range(*surroundings(document, decision)) if CUE_OF.get(words[token]) in cues]
    # A verb before the name governs a whole list; one after it must be near.
    return min(
        verbs, key=lambda token: name.first - token if token < name.first else 2 * (token - name.stop), default=None
    )


def is_planned(document: Document, decision: Decision, verb: int | None) -> bool:
    """Tell an order or intention ("will stop", "Stop") from something that has happened."""
    if decision.event not in CUES_OF_EVENT or decision.event == "past":
        return False
    words, name = document.words, decision.candidate
    first, _ = surroundings(document, decision)
    lead = words[first : name.first if verb is None else verb]
    lead = lead[max((at + 1 for at, word in enumerate(lead) if word in _CLAUSE_ENDS), default=0) :]
    if verb is None:
        heading = document.heading(name.first)
        opening = document.token_at(heading.start)
        ordered = heading.start < heading.end and words[opening] in _ORDERS
        return ordered or bool(_INTENT.search(" ".join(lead))) or (heading.section, decision.event) == ("plan", "start")
    if words[verb].endswith(("ed", "'d", "held", "begun", "given")):
        return "be" in lead[-4:] or bool(_INTENT.search(" ".join(lead)) and "be" in lead)
    if _INTENT.search(" ".join(lead)):
        return True
    if words[verb] not in _ORDERS or (words[verb] == "quit" and lead):
        return False
    return not _DONE.search(" ".join(lead[-3:])) and not (lead and lead[-1] in _HABIT and words[verb] == "take")
