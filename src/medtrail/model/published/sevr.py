"""Run Liu et al.'s linear SVMs on SEVR, as `medtrail train --method sevr` saves them."""

import json
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from math import hypot
from typing import Any

from medtrail.errors import require_extra
from medtrail.model.decision import Decision
from medtrail.model.published.candidates import sure_candidates
from medtrail.model.published.linear import Linear
from medtrail.model.published.words import lemmas, ngrams
from medtrail.names.candidate import Candidate
from medtrail.text.document import Document

WEIGHTS = "sevr.json"
DISCONTINUED = "discontinued"


class SevrModel:
    """Decides for a whole sentence: all its names are discontinued, with one category, or have no status."""

    def __init__(self, manifest: dict[str, Any], contents: dict[str, bytes]) -> None:
        require_extra("study", "simplemma")
        saved = json.loads(contents[WEIGHTS])
        self.name: str = manifest["name"]
        self._idf: dict[str, float] = saved["idf"]
        self._neighbours: dict[str, dict[str, float]] = saved["neighbours"]
        self._detector, self._categories = Linear(**saved["detector"]), Linear(**saved["categories"])

    def decide(self, document: Document, candidates: list[Candidate]) -> list[Decision]:
        """Return a decision for each sure candidate, in order."""

        @cache
        def category_of(first: int, stop: int) -> str:
            features = self.features(lemmas(document.words[first:stop]))
            return self._categories.predict(features) if self._detector.predict(features) == DISCONTINUED else ""

        decisions = []
        for name in sure_candidates(document, candidates):
            category = category_of(*document.sentence(name.first))
            status = DISCONTINUED if category else ""
            decisions.append(Decision(name, name.concept.kind, event="", status=status, reason_category=category))
        return decisions

    def features(self, words: Sequence[str]) -> dict[str, float]:
        """Return the row that `medtrail.study.SEVR` gives a sentence, without loading scikit-learn."""
        weighted: defaultdict[str, float] = defaultdict(float)
        for term in ngrams(words, 1, 2):
            if term in self._idf:
                weighted[term] += 2 * self._idf[term]  # once in v, and once on the diagonal of M
                for neighbour, cosine in self._neighbours.get(term, {}).items():
                    weighted[neighbour] += cosine * self._idf[neighbour]
        length = hypot(*weighted.values())
        return {term: weight / length for term, weight in weighted.items()}
