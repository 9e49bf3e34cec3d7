"""Vary a window as real notes vary, without changing its answers.

Letter case, drug names and most numbers need no varying: the encoder never sees them.
"""

import itertools
import random
from dataclasses import replace

import numpy as np

from medtrail.model.features import FEATURE, FEATURES, GROUPS
from medtrail.text.cues import CUE_OF
from medtrail.training.examples import UNKNOWN_SPAN, Example

_SAME_SENSE = (
    "stopped discontinued d/c'd dc'd ceased",
    "stop discontinue d/c dc",
    "stopping discontinuing ceasing",
    "started commenced initiated begun",
    "start begin commence initiate",
    "held withheld paused suspended",
    "restarted resumed recommenced",
    "switched changed transitioned swapped",
    "continue cont",
    "patient pt",
    "because 2/2 d/t",
    "previously formerly prev",
    "increased raised",
    "decreased reduced lowered",
    "completed finished",
    "history hx h/o",
    "treatment therapy tx",
    "daily qd od nightly bid",
    "he she",
    "his her",
    "developed experienced",
    "nausea vomiting dizziness headaches rash diarrhea itching",
    "weeks months wks",
)
_SWAPS = {word: words.split() for words in _SAME_SENSE for word in words.split()}
_TELEGRAPHIC = frozenset("the a an was were is been of he she".split())
_GROUP_FEATURES = [FEATURE[f"group {group}"] for group in GROUPS]
_NOTE_FEATURES = {number for name, number in FEATURE.items() if name.startswith(("earlier", "later", "left"))}
_VOCABULARY_FEATURES = {number for name, number in FEATURE.items() if name.startswith(("source", "kind", "group"))}


def augment(example: Example, other: Example, rng: random.Random) -> Example:
    """Return a varied copy. `other` lends an unrelated sentence."""
    window = example.window
    words, features = list(window.words), window.features
    targets = set(window.targets)
    for position, word in enumerate(words):
        if word in _SWAPS and position not in targets and rng.random() < 0.25:
            words[position] = rng.choice(_SWAPS[word])
    if rng.random() < 0.2:
        features = [pair for pair in features if pair[1] not in _NOTE_FEATURES]
    if rng.random() < 0.15:  # a flattened export
        features = [pair for pair in features if FEATURES[pair[1]] != "line start"]
    for position, name in zip(window.targets, example.names, strict=True):
        if words[position] != "drug" or name == "drug":
            continue
        if rng.random() < 0.06:  # as if the vocabulary lacked the name
            words[position] = name
            features = [pair for pair in features if pair[0] != position or pair[1] not in _VOCABULARY_FEATURES]
            features += [(position, FEATURE["source unlisted"]), (position, FEATURE["kind drug"])]
        elif rng.random() < 0.1:  # as a user's own term, which has no group
            features = [pair for pair in features if pair[0] != position or pair[1] not in _GROUP_FEATURES]
    kept = _kept_positions(example, words, features, rng)
    spliced = _sentence_without_names(other) if rng.random() < 0.08 and words[-1] == "." else []
    moved = {old: new for new, old in enumerate(kept)}
    varied = replace(
        window,
        words=[words[position] for position in kept] + spliced,
        features=[(moved[position], feature) for position, feature in features if position in moved],
        section="" if rng.random() < 0.1 else window.section,
        targets=[moved[position] for position in window.targets],
    )
    spans = np.array([[moved.get(position, UNKNOWN_SPAN) for position in span] for span in example.spans.tolist()])
    return replace(example, window=varied, spans=spans)


def _kept_positions(
    example: Example, words: list[str], features: list[tuple[int, int]], rng: random.Random
) -> list[int]:
    """Drop a few words at random, or most small words as a hurried writer would."""
    needed = {0, *example.window.targets, *example.spans.ravel().tolist(), *(position for position, _ in features)}
    hurried = rng.random() < 0.15
    return [
        position
        for position, word in enumerate(words)
        if position in needed or word in CUE_OF or rng.random() > (0.7 if hurried and word in _TELEGRAPHIC else 0.04)
    ]


def _sentence_without_names(example: Example) -> list[str]:
    marked = {position for position, _ in example.window.features}
    stops = [position for position, word in enumerate(example.window.words) if word == "."]
    for first, last in itertools.pairwise(stops):
        sentence = example.window.words[first + 1 : last + 1]
        if marked.isdisjoint(range(first, last)) and len(sentence) < 20 and CUE_OF.keys().isdisjoint(sentence):
            return sentence
    return []
