"""The methods that are compared: representations, classifiers and remedies for imbalance, with their grids."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesClassifier, GradientBoostingClassifier, RandomForestClassifier
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from medtrail.study.discontinuation.sentences import NEGATIVE
from medtrail.study.representations import CEVR, SEVR, NGram, PooledVectors
from medtrail.study.vectors import WordVectors

Grid = Mapping[str, Sequence[Any]]

SVM = "linear SVM"
POOLED = {"W2V mean": "mean", "W2V IDF mean": "idf", "W2V max and min": "minmax"}
REPRESENTATIONS: dict[str, Grid] = {
    "NGram": {},
    **{name: {} for name in POOLED},
    "CEVR": {"n_clusters": (100, 500)},
    "SEVR": {"n_neighbors": (1, 2, 4)},
}
CLASSIFIERS: dict[str, Grid] = {
    SVM: {"C": (0.5, 5, 50)},
    "k nearest neighbours": {"n_neighbors": (1, 3, 5)},
    "multi-layer perceptron": {"hidden_layer_sizes": (16, 64)},
    "random forest": {"min_samples_split": (5, 20)},
    "gradient boosting": {"max_depth": (3, 6)},
    "extremely randomised trees": {"min_samples_split": (5, 20)},
}
REMEDIES = ("oversampling", "down-sampling", "class weights", "oversampling and weights")
_POOLED_SVM: Grid = {"C": (0.5, 10)}
_REMEDIED_SVM: Grid = {"C": (0.05, 0.5, 5)}  # copies and weights multiply C, so its range starts lower
_SELECTED_FEATURES = 1000
_SLOW_CLASSIFIERS: dict[str, Callable[[], Any]] = {
    "multi-layer perceptron": lambda: MLPClassifier(max_iter=8, batch_size=128, learning_rate_init=0.01),
    "random forest": lambda: RandomForestClassifier(30),
    "gradient boosting": lambda: GradientBoostingClassifier(n_estimators=50, learning_rate=0.3, max_features=0.1),
    "extremely randomised trees": lambda: ExtraTreesClassifier(30),
}


@dataclass(frozen=True, slots=True)
class Remedy:
    """The paper's m, w and n: copies of each positive, its class's weight, and negatives kept for each positive."""

    copies: int = 1
    weight: int = 1
    negatives: int = 0  # 0 keeps them all

    @property
    def kind(self) -> str:
        """One of `REMEDIES`, or the empty string."""
        oversampling, down_sampling, weights, both = REMEDIES
        if self.negatives:
            return down_sampling
        return (("", weights), (oversampling, both))[self.copies > 1][self.weight > 1]

    def __str__(self) -> str:
        settings = (("m", self.copies, 1), ("w", self.weight, 1), ("n", self.negatives, 0))
        return ", ".join(f"{letter}={value}" for letter, value, plain in settings if value != plain)

    def rows(self, classes: NDArray[np.str_], seed: int) -> NDArray[np.intp]:
        """Return the numbers of the rows to train on, with repeats."""
        positives, negatives = np.flatnonzero(classes != NEGATIVE), np.flatnonzero(classes == NEGATIVE)
        if self.negatives:
            negatives = np.random.default_rng(seed).permutation(negatives)[: self.negatives * len(positives)]
        return np.sort(np.concatenate([np.repeat(positives, self.copies), negatives]))


@dataclass(frozen=True, slots=True)
class Method:
    """A representation with a classifier. Only the SVM takes a remedy."""

    representation: str
    classifier: str = SVM
    remedy: Remedy = Remedy()

    def __str__(self) -> str:
        if self.remedy.kind:
            return f"{self.representation}, {self.remedy.kind} ({self.remedy})"
        return self.representation if self.classifier == SVM else f"{self.representation}, {self.classifier}"

    @property
    def classifier_grid(self) -> Grid:
        """The classifier's settings that are searched."""
        if self.remedy.kind:
            return _REMEDIED_SVM
        return _POOLED_SVM if self.representation in POOLED else CLASSIFIERS[self.classifier]

    def make_classifier(self, settings: Mapping[str, Any], classes: NDArray[np.str_], seed: int) -> Any:
        """Return the unfitted classifier, for training rows of these classes."""
        if self.classifier in _SLOW_CLASSIFIERS:
            classifier = _SLOW_CLASSIFIERS[self.classifier]().set_params(random_state=seed, **settings)
            return make_pipeline(SelectKBest(chi2, k=_SELECTED_FEATURES), classifier)
        if self.classifier != SVM:
            return KNeighborsClassifier(metric="cosine", weights="distance", **settings)
        if self.representation in POOLED:
            return LinearSVC(dual=False, tol=0.01, **settings)
        weights = {name: self.remedy.weight for name in np.unique(classes) if name != NEGATIVE}
        return sparse_svm(seed).set_params(class_weight=weights, **settings)


PLAIN_SEVR = Method("SEVR")
CLASSIFIER_METHODS = tuple(Method("NGram", name) for name in CLASSIFIERS)
REPRESENTATION_METHODS = tuple(map(Method, REPRESENTATIONS))


def remedy_methods(quick: bool) -> list[Method]:
    """Return SEVR with each setting of each remedy."""
    steps, shares = ((1, 4), (2,)) if quick else ((1, 2, 4, 8), (1, 2, 4))
    remedies = [Remedy(copies, weight) for weight in steps for copies in (*steps, *[10] * (weight == 1))]
    remedies += [Remedy(negatives=share) for share in shares]
    return [Method("SEVR", remedy=remedy) for remedy in remedies if remedy.kind]


def sparse_svm(seed: int) -> LinearSVC:
    """Return a linear SVM that stops at LIBLINEAR's own tolerance, or after 30 passes."""
    return LinearSVC(dual=True, tol=0.1, max_iter=30, random_state=seed)


def make_representation(name: str, settings: Mapping[str, Any], vectors: WordVectors, min_df: int, seed: int) -> Any:
    """Return the unfitted transformer."""
    if name in POOLED:
        return PooledVectors(vectors, pooling=POOLED[name])
    if name == "NGram":
        return NGram(min_df=min_df)
    return {"CEVR": CEVR, "SEVR": SEVR}[name](vectors, min_df=min_df, random_state=seed, **settings)
