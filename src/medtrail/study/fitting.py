"""Fit SEVR and maximum entropy on all the labels, and reduce them to the plain data that their models load."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import log_loss, make_scorer

from medtrail.labels import STATUSES
from medtrail.model.published.linear import Linear
from medtrail.model.published.maxent import maxent_features
from medtrail.names.finder import NameFinder
from medtrail.records import LabelledNote, Note
from medtrail.study.discontinuation.fold import Rows
from medtrail.study.discontinuation.methods import sparse_svm
from medtrail.study.discontinuation.sentences import (
    BINARY,
    CLASSES,
    NEGATIVE,
    REASONS,
    class_in,
    sentences_of,
    vector_text,
)
from medtrail.study.representations import SEVR
from medtrail.study.splits import Deal, Mask, require_classes
from medtrail.study.supplements.learners import MAXENT, make_learner
from medtrail.study.supplements.mentions import examples_of
from medtrail.study.tuning import cross_validate, min_df_for
from medtrail.study.vectors import MOST_WORDS, WordVectors

_FOLDS, _SEED = 3, 0
_MAXENT_WINDOW = 6
_DECIMALS = 5


def fit_sevr(notes: Sequence[LabelledNote], unlabelled: Iterable[Note]) -> dict[str, Any]:
    """Fit one SVM that detects a discontinuation and one that gives its category, each tuned for mean F."""
    sentences = sentences_of(notes)
    binary = ((row.note, class_in(BINARY, row.category)) for row in sentences)
    require_classes(binary, CLASSES[BINARY], _FOLDS, "class of sentence")
    rows = Rows.of(sentences)
    features = SEVR(WordVectors.learn(vector_text(unlabelled, MOST_WORDS)), min_df=min_df_for(sentences))
    matrix, terms = features.fit_transform(rows.texts), features.get_feature_names_out()
    fitted = {}
    for task in CLASSES:
        classes = rows.classes(task)
        svms = [
            sparse_svm(_SEED).set_params(C=cost, class_weight=weights)
            for weights in (None, "balanced")
            for cost in (0.5, 5, 50)
        ]
        best = _best(features, svms, rows.texts, classes, rows.deal(_SEED).folds(_FOLDS), "f1_macro")
        fitted[task] = best.fit(matrix, classes)
    neighbours: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for (one, other), cosine in features.similarities_.todok().items():
        if one != other:
            neighbours[terms[one]][terms[other]] = round(float(cosine), _DECIMALS)
    return {
        "idf": dict(zip(terms, features.tfidf_.idf_.round(_DECIMALS).tolist(), strict=True)),
        "neighbours": neighbours,
        "detector": _linear(fitted[BINARY], terms),
        "categories": _linear(fitted[REASONS], terms, without=NEGATIVE),
    }


def fit_maxent(notes: Sequence[LabelledNote]) -> dict[str, Any]:
    """Fit on drugs and classes as well as supplements. Tuning is for log loss, as the probability is the confidence."""
    examples = examples_of(notes, ("drug", "supplement", "class"), NameFinder())
    require_classes(((row.note, row.status) for row in examples), STATUSES, _FOLDS, "status")
    rows = np.fromiter((maxent_features(row.context, _MAXENT_WINDOW) for row in examples), object)
    statuses = np.array([row.status for row in examples])
    features = CountVectorizer(analyzer=list, min_df=min_df_for(rows), dtype=float)
    learners = [make_learner(MAXENT, {"C": cost}, _SEED) for cost in (0.03, 0.1, 0.3, 1, 10)]
    folds = Deal((row.note for row in examples), statuses, _SEED).folds(_FOLDS)
    scoring = make_scorer(log_loss, greater_is_better=False, response_method="predict_proba", labels=sorted(STATUSES))
    best = _best(features, learners, rows, statuses, folds, scoring).fit(features.fit_transform(rows), statuses)
    return {"window": _MAXENT_WINDOW, "statuses": _linear(best, features.get_feature_names_out())}


def _best(
    features: Any, learners: list[Any], rows: NDArray[Any], classes: NDArray[Any], folds: list[Mask], scoring: Any
) -> Any:
    return learners[int(np.argmax(cross_validate(features, learners, rows, classes, folds, scoring)))]


def _linear(learner: Any, terms: Iterable[str], without: str = "") -> Linear:
    table = np.column_stack([learner.intercept_, learner.coef_]).round(_DECIMALS)
    if len(table) == 1:  # of two classes, scikit-learn scores only the second
        table = np.vstack([np.zeros_like(table), table])
    kept = learner.classes_ != without
    intercepts, *weights = table[kept].T.tolist()
    return Linear(learner.classes_[kept].tolist(), intercepts, dict(zip(terms, weights, strict=True)))
