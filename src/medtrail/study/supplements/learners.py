"""Five learners by nine feature sets, each tuned by cross-validation on the training mentions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, make_scorer
from sklearn.model_selection import ParameterGrid
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from medtrail.model.published.maxent import distance_features, maxent_features, word_features
from medtrail.model.published.rules import built_in_rules
from medtrail.study.plan import Plan
from medtrail.study.splits import Deal, Mask
from medtrail.study.supplements.mentions import Example
from medtrail.study.tuning import cross_validate

MAXENT = "maximum entropy"
PAPER_SET = 8
FEATURE_SETS: dict[int, tuple[str, Callable[[Example, int], list[str]]]] = {
    1: ("raw unigrams", lambda row, _: row.sentence.split()),
    2: ("normalised unigrams", lambda row, _: word_features(row.context, 1)),
    3: ("TF-IDF unigrams", lambda row, _: word_features(row.context, 1)),
    4: ("bigrams", lambda row, _: word_features(row.context, 2)),
    5: ("unigrams and bigrams", lambda row, _: word_features(row.context, 1, 2)),
    6: ("unigrams to trigrams", lambda row, _: word_features(row.context, 1, 2, 3)),
    7: ("indicator words", lambda row, _: _indicators(row)),
    8: ("set 5, and indicators with distance", lambda row, window: maxent_features(row.context, window)),
    9: (
        "set 6, and indicators with distance",
        lambda row, window: word_features(row.context, 1, 2, 3) + distance_features(row.context, window),
    ),
}
LEARNERS: dict[str, tuple[Callable[..., Any], Mapping[str, Sequence[Any]]]] = {
    "decision tree": (DecisionTreeClassifier, {"min_samples_split": (2, 20)}),
    "random forest": (partial(RandomForestClassifier, 40), {"min_samples_split": (2, 10)}),
    "naive Bayes": (MultinomialNB, {"alpha": (0.1, 0.3, 1)}),
    MAXENT: (partial(LogisticRegression, solver="newton-cg", tol=1e-3), {"C": (1, 10, 100)}),
    "SVM": (partial(LinearSVC, dual=True, tol=0.1), {"C": (0.03, 0.3, 3)}),
}
_TF_IDF_SET, _WINDOWED_SETS = 3, (8, 9)
_WINDOWS, _QUICK_WINDOWS = (2, 4, 6, 8, 10), (6,)
_MEAN_F = make_scorer(f1_score, average="macro", pos_label=None)


@dataclass(frozen=True, slots=True)
class Tuned:
    """A learner on a feature set: the settings that cross-validation chose, their score there, and its answers."""

    learner: str
    feature_set: int
    settings: Mapping[str, Any]
    tuning_f: float
    answers: list[str]

    def __str__(self) -> str:
        return f"{self.learner}, set {self.feature_set}"


def run_grid(train: Sequence[Example], test: Sequence[Example], plan: Plan) -> dict[tuple[str, int], Tuned]:
    """Tune and test each learner on each feature set."""
    statuses = np.array([row.status for row in train])
    folds = Deal((row.note for row in train), statuses, plan.seed + 1).folds(plan.folds)
    jobs = [
        (number, window, _features(train, number, window), statuses, _features(test, number, window), folds, plan.seed)
        for number in FEATURE_SETS
        for window in ((_QUICK_WINDOWS if plan.quick else _WINDOWS) if number in _WINDOWED_SETS else (0,))
    ]
    grid: dict[tuple[str, int], Tuned] = {}
    for results in plan.run("learners: feature set and window", _tune, jobs):
        for tuned in results:
            key = tuned.learner, tuned.feature_set
            grid[key] = max(grid.get(key, tuned), tuned, key=lambda option: option.tuning_f)
    return grid


def make_learner(name: str, settings: Mapping[str, Any], seed: int) -> Any:
    """Return the unfitted learner."""
    learner = LEARNERS[name][0](**settings)
    return learner.set_params(random_state=seed) if "random_state" in learner.get_params() else learner


def _features(examples: Sequence[Example], number: int, window: int) -> NDArray[np.object_]:
    return np.fromiter((FEATURE_SETS[number][1](row, window) for row in examples), object)


def _indicators(row: Example) -> list[str]:
    indicators = built_in_rules().indicators
    return [indicators[word] for word in (*row.context.before, *row.context.after) if word in indicators]


def _with_constant(features: list[str]) -> list[str]:
    """Add a feature that every row has, so that no fold's vocabulary is empty."""
    return [*features, ""]


def _tune(
    number: int,
    window: int,
    train: NDArray[np.object_],
    statuses: NDArray[np.str_],
    test: NDArray[np.object_],
    folds: list[Mask],
    seed: int,
) -> list[Tuned]:
    vectoriser = (TfidfVectorizer if number == _TF_IDF_SET else CountVectorizer)(analyzer=_with_constant, dtype=float)
    options = [(name, settings) for name, (_, grid) in LEARNERS.items() for settings in ParameterGrid(grid)]
    learners = [make_learner(name, settings, seed) for name, settings in options]
    scores = cross_validate(vectoriser, learners, train, statuses, folds, _MEAN_F)
    train_rows, test_rows = vectoriser.fit_transform(train), vectoriser.transform(test)
    tuned = []
    for name in LEARNERS:
        best = max((at for at, option in enumerate(options) if option[0] == name), key=scores.__getitem__)
        answers = learners[best].fit(train_rows, statuses).predict(test_rows).tolist()
        settings = {**options[best][1], **({"window": window} if window else {})}
        tuned.append(Tuned(name, number, settings, scores[best], answers))
    return tuned
