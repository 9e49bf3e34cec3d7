"""Score learners by cross-validation, with the features fitted anew in each fold."""

from collections.abc import Sequence, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.metrics import get_scorer

from medtrail.study.splits import Mask

_MANY_TEXTS = 1500


def min_df_for(texts: Sized) -> int:
    """Return in how many texts an n-gram must occur. With many texts, those seen once are most of the cost."""
    return 2 if len(texts) > _MANY_TEXTS else 1


def cross_validate(
    features: Any, learners: Sequence[Any], rows: NDArray[Any], classes: NDArray[Any], folds: list[Mask], scoring: Any
) -> list[float]:
    """Return each learner's mean score over the folds. `features` is a transformer, and `scoring` scikit-learn's."""
    scorer, scores = get_scorer(scoring), []
    for held in folds:
        if held.any():
            fitted = clone(features)
            train, test = fitted.fit_transform(rows[~held]), fitted.transform(rows[held])
            scores.append([scorer(clone(one).fit(train, classes[~held]), test, classes[held]) for one in learners])
    return [float(score) for score in np.mean(scores, 0)]
