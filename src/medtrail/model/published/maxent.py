"""Run Fan and Zhang's maximum entropy learner, as `medtrail train --method maxent` saves it."""

import json
from collections import Counter
from typing import Any

from medtrail.errors import require_extra
from medtrail.model.decision import Decision
from medtrail.model.published.candidates import sure_candidates
from medtrail.model.published.context import NAME, Context
from medtrail.model.published.linear import Linear
from medtrail.model.published.rules import built_in_rules
from medtrail.model.published.words import lemmas, ngrams
from medtrail.names.candidate import Candidate
from medtrail.text.document import Document

WEIGHTS = "maxent.json"


def word_features(context: Context, *lengths: int) -> list[str]:
    """Return the sentence's n-grams of lemmas, with a placeholder for the name."""
    return ngrams([*lemmas(context.before), NAME, *lemmas(context.after)], *lengths)


def distance_features(context: Context, window: int) -> list[str]:
    """Name each indicator within a window by its side, and by its side and distance: "stop<" and "stop<2"."""
    near, indicators = context.within(window), built_in_rules().indicators
    return [
        f"{indicators[word]}{side}{detail}"
        for side, words in (("<", near.before[::-1]), (">", near.after))
        for distance, word in enumerate(words, 1)
        if word in indicators
        for detail in ("", distance)
    ]


def maxent_features(context: Context, window: int) -> list[str]:
    """Return the paper's feature set 8: unigrams, bigrams, and indicators with their distance."""
    return word_features(context, 1, 2) + distance_features(context, window)


class MaxentModel:
    """Gives each name a status and its probability, and no event or reason."""

    def __init__(self, manifest: dict[str, Any], contents: dict[str, bytes]) -> None:
        require_extra("study", "simplemma")
        saved = json.loads(contents[WEIGHTS])
        self.name: str = manifest["name"]
        self._window: int = saved["window"]
        self._statuses = Linear(**saved["statuses"])

    def decide(self, document: Document, candidates: list[Candidate]) -> list[Decision]:
        """Return a decision for each sure candidate, in order."""
        decisions = []
        for name in sure_candidates(document, candidates):
            features = Counter(maxent_features(Context.of(document, name.first, name.stop), self._window))
            chances = self._statuses.probabilities(features)
            status, confidence = self._statuses.classes[int(chances.argmax())], round(float(chances.max()), 3)
            decisions.append(Decision(name, name.concept.kind, event="", status=status, confidence=confidence))
        return decisions
