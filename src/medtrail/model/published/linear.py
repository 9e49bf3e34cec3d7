"""A trained linear classifier over named features, kept as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from medtrail.model.decision import Scores


@dataclass(frozen=True, slots=True)
class Linear:
    """One intercept for each class, and for each feature one weight for each class."""

    classes: list[str]
    intercepts: list[float]
    weights: dict[str, list[float]]

    def scores(self, features: Mapping[str, float]) -> Scores:
        """Return each class's score. A feature that training never met counts for nothing."""
        known = [feature for feature in features if feature in self.weights]
        rows = np.array([self.intercepts, *(self.weights[feature] for feature in known)], np.float32)
        scores: Scores = np.array([1, *(features[feature] for feature in known)], np.float32) @ rows
        return scores

    def probabilities(self, features: Mapping[str, float]) -> Scores:
        """Return each class's probability, where the classifier is a logistic one."""
        scores = self.scores(features)
        odds: Scores = np.exp(scores - scores.max())
        odds /= odds.sum()
        return odds

    def predict(self, features: Mapping[str, float]) -> str:
        """Return the class with the highest score."""
        return self.classes[int(self.scores(features).argmax())]
