"""What the encoder is told beside the words: cues, sections, drug groups, and what the rest of the note says.

Each feature is a row of a learned table that is added to a word's embedding. The order of `FEATURES` is part of the
model format: append to it only with a new format version.
"""

from collections import defaultdict

from medtrail.labels import KINDS
from medtrail.names.candidate import SOURCES, Candidate
from medtrail.names.finder import words_around
from medtrail.text.cues import CUES, ENDING_WORDS
from medtrail.text.document import Document
from medtrail.text.sections import SECTIONS

GROUPS = (
    *"""antibiotic antituberculous antifungal antiviral antiparasitic vaccine chemotherapy targeted immunotherapy
    immunosuppressant steroid hormone contraceptive thyroid insulin diabetes bone lipid cardiovascular diuretic
    vasopressor anticoagulant antiplatelet blood analgesic nsaid opioid anesthetic relaxant sedative antidepressant
    antipsychotic anticonvulsant stimulant neurologic respiratory allergy antacid antiemetic bowel urologic skin eye
    electrolyte antidote vitamin mineral herbal nutritional other""".split(),
    "local anesthetic",
)
REPEATS = 6
_PLACES = {"medications": "list", "discharge_medications": "discharge", "plan": "plan", "allergies": "allergy"}
_NOTE_FACTS = ("named", "ended", "group ended", "group named", *_PLACES.values())
_DISTANCES = (15, 40, 100, 300)

FEATURES = (
    "line start",
    "heading",
    "shorthand",
    *(f"cue {cue}" for cue in CUES[1:]),
    *(f"section {section}" for section in SECTIONS),
    *(f"source {source}" for source in SOURCES),
    *(f"kind {kind}" for kind in KINDS),
    *(f"group {group}" for group in GROUPS),
    *(f"repeat {number}" for number in range(REPEATS)),
    *(f"{side} {fact}" for side in ("earlier", "later") for fact in _NOTE_FACTS),
    *(f"left {number}" for number in range(len(_DISTANCES) + 1)),
)
FEATURE = {name: number for number, name in enumerate(FEATURES)}
_CUE_REACH = 8


def candidate_features(document: Document, candidates: list[Candidate]) -> list[list[int]]:
    """Describe each candidate, and what its drug and group meet earlier and later in the note."""
    described = [_own_features(document, candidate) for candidate in candidates]
    facts = [_facts(document, candidate) for candidate in candidates]
    order = range(len(candidates))
    for side, indexes in (("earlier", order), ("later", reversed(order))):
        of_drug: defaultdict[str, set[str]] = defaultdict(set)
        of_group: defaultdict[str, set[str]] = defaultdict(set)
        for index in indexes:
            concept = candidates[index].concept
            seen = of_drug[concept.drug] | of_group[concept.group]
            described[index] += sorted(FEATURE[f"{side} {fact}"] for fact in seen)
            of_drug[concept.drug] |= facts[index]
            if concept.group and concept.kind == "class":
                of_group[concept.group].update(f"group {fact}" for fact in facts[index] & {"named", "ended"})
    return described


def _own_features(document: Document, candidate: Candidate) -> list[int]:
    concept, left = candidate.concept, len(document.words) - candidate.stop
    features = [
        FEATURE[f"source {candidate.source}"],
        FEATURE[f"kind {concept.kind}"],
        FEATURE[f"left {sum(left > distance for distance in _DISTANCES)}"],
    ]
    if group := FEATURE.get(f"group {concept.group}"):
        features.append(group)
    return features


def _facts(document: Document, candidate: Candidate) -> set[str]:
    facts = {"named"}
    if place := _PLACES.get(document.heading(candidate.first).section):
        facts.add(place)
    if not ENDING_WORDS.isdisjoint(words_around(document, candidate, _CUE_REACH)):
        facts.add("ended")
    return facts
