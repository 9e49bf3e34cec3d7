"""The figures of a method's answers, and t-tests between methods."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from math import sqrt
from statistics import fmean, variance
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import t
from sklearn.metrics import average_precision_score, roc_auc_score

from medtrail.study.discontinuation.sentences import BINARY, CLASSES
from medtrail.study.splits import Mask

FIGURE_COLUMNS = ("sensitivity", "specificity", "balanced accuracy", "precision", "ROC area", "PR area")


@dataclass(frozen=True, slots=True)
class Answers:
    """Each row's predicted class and, where the method ranks rows, its score for each of the task's classes."""

    classes: NDArray[np.str_]
    scores: NDArray[np.float64] | None = None

    def __getitem__(self, rows: Mask) -> "Answers":
        return Answers(self.classes[rows], None if self.scores is None else self.scores[rows])


@dataclass(frozen=True, slots=True)
class Figures:
    """In the order of `FIGURE_COLUMNS`. None where there is nothing to measure on."""

    sensitivity: float | None
    specificity: float | None
    balanced_accuracy: float | None
    precision: float | None
    roc_area: float | None
    pr_area: float | None


class TTest(NamedTuple):
    """A paired test of two methods over the folds."""

    difference: float
    t: float | None
    p: float | None
    corrected_p: float | None


def class_figures(task: str, name: str, truth: NDArray[np.str_], answers: Answers) -> Figures:
    """Measure one class against all the others."""
    is_class, is_called = truth == name, answers.classes == name
    sensitivity, specificity = _share(is_called[is_class]), _share(~is_called[~is_class])
    if sensitivity is None or specificity is None:
        return Figures(sensitivity, specificity, None, None, None, None)
    roc_area = pr_area = None
    if answers.scores is not None:
        scores = answers.scores[:, CLASSES[task].index(name)]
        roc_area, pr_area = float(roc_auc_score(is_class, scores)), float(average_precision_score(is_class, scores))
    precision = _share(is_class[is_called]) or 0.0
    return Figures(sensitivity, specificity, (sensitivity + specificity) / 2, precision, roc_area, pr_area)


def task_figures(task: str, truth: NDArray[np.str_], answers: Answers) -> Figures:
    """Measure the positive class of the binary task, or the mean over the five classes."""
    names = CLASSES[task][:1] if task == BINARY else CLASSES[task]
    present = [name for name in names if name in truth] or names
    return mean_figures([class_figures(task, name, truth, answers) for name in present])


def mean_figures(figures: Sequence[Figures]) -> Figures:
    """Average each figure where it applies."""
    columns = ([value for value in column if value is not None] for column in zip(*map(astuple, figures), strict=True))
    return Figures(*(fmean(column) if column else None for column in columns))


def t_test(first: Sequence[Figures], second: Sequence[Figures]) -> TTest:
    """Compare balanced accuracies fold by fold.

    Folds share most of their training notes, so Student's p is too small. The corrected one widens the variance by
    the ratio of test to training rows, as Nadeau and Bengio propose.
    """
    pairs = ((one.balanced_accuracy, other.balanced_accuracy) for one, other in zip(first, second, strict=True))
    differences = [one - other for one, other in pairs if one is not None and other is not None]
    if (folds := len(differences)) < 2 or not (spread := variance(differences)):
        return TTest(fmean(differences or [0]), None, None, None)
    mean = fmean(differences)
    plain, corrected = (mean / sqrt(spread * (1 / folds + overlap)) for overlap in (0, 1 / (folds - 1)))
    return TTest(mean, plain, *(float(2 * t.sf(abs(statistic), folds - 1)) for statistic in (plain, corrected)))


def _share(flags: Mask) -> float | None:
    return float(flags.mean()) if len(flags) else None
