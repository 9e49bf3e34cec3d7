"""The tables and charts of cross-validation."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from itertools import combinations

import numpy as np

from medtrail.study.discontinuation.experiment import Experiment
from medtrail.study.discontinuation.figures import FIGURE_COLUMNS, Answers, mean_figures, t_test, task_figures
from medtrail.study.discontinuation.methods import (
    CLASSIFIER_METHODS,
    PLAIN_SEVR,
    REMEDIES,
    REPRESENTATION_METHODS,
    Method,
)
from medtrail.study.discontinuation.sentences import BINARY, CLASSES, KEYWORDS, class_in, keyword_classes
from medtrail.study.results import Chart, Point, Section, Table, settings_text

_MEANS = "Means over the folds. The settings are those that the folds' own grid searches chose most often."
_T_TESTS = (
    "Student's paired t-test on balanced accuracy over the folds, first minus second. Folds share training notes, "
    "which makes p too small; the corrected p allows for that (Nadeau and Bengio)."
)


def validation_sections(experiment: Experiment) -> list[Section]:
    """Return the sections on classifiers, representations and imbalance."""
    classifiers = {method.classifier: method for method in CLASSIFIER_METHODS}
    representations = {method.representation: method for method in REPRESENTATION_METHODS}
    remedied = [method for task, method in experiment.validated if task == BINARY and method.remedy.kind]
    remedied.sort(key=lambda method: REMEDIES.index(method.remedy.kind))
    remedies = {str(method): method for method in (PLAIN_SEVR, *remedied)}
    return [
        Section(
            "Classifiers",
            [
                _means(experiment, "classifiers", "Six classifiers on NGram", classifiers, [_baseline(experiment)]),
                _t_tests(experiment, "classifiers_t_tests", list(combinations(classifiers, 2)), classifiers),
            ],
        ),
        Section(
            "Representations",
            [
                _means(experiment, "representations", "Six representations on the linear SVM", representations),
                _t_tests(
                    experiment, "representations_t_tests", list(combinations(representations, 2)), representations
                ),
            ],
        ),
        Section(
            "Imbalance",
            [
                _means(experiment, "imbalance", "Remedies for imbalance, on SEVR", remedies),
                _t_tests(experiment, "imbalance_t_tests", [(str(one), str(PLAIN_SEVR)) for one in remedied], remedies),
            ],
            [_trend(experiment, task, [PLAIN_SEVR, *remedied]) for task in CLASSES],
        ),
    ]


def fold_table(experiment: Experiment) -> Table:
    """Return every method's figures and settings in every fold."""
    rows = [
        (task, str(method), fold, *astuple(outcome.figures), settings_text(outcome.settings))
        for (task, method), outcomes in experiment.validated.items()
        for fold, outcome in enumerate(outcomes, 1)
    ]
    columns = ("task", "method", "fold", *FIGURE_COLUMNS, "settings")
    return Table("folds", "Fold by fold", "The figures behind the means and the t-tests.", columns, rows, shown=10)


def _baseline(experiment: Experiment) -> tuple[object, ...]:
    truth = np.array([class_in(BINARY, row.category) for row in experiment.train])
    answers = Answers(np.array(keyword_classes(experiment.train)))
    figures = mean_figures([task_figures(BINARY, truth[held], answers[held]) for held in experiment.folds])
    return (BINARY, KEYWORDS, *astuple(figures), "")


def _means(
    experiment: Experiment,
    name: str,
    title: str,
    methods: Mapping[str, Method],
    first_rows: Sequence[tuple[object, ...]] = (),
) -> Table:
    rows = list(first_rows)
    for task in CLASSES:
        for label, method in methods.items():
            chosen = Counter(settings_text(outcome.settings) for outcome in experiment.validated[task, method])
            rows.append((task, label, *astuple(experiment.mean(task, method)), chosen.most_common(1)[0][0]))
    return Table(name, title, _MEANS, ("task", "method", *FIGURE_COLUMNS, "settings"), rows)


def _t_tests(
    experiment: Experiment, name: str, pairs: Sequence[tuple[str, str]], methods: Mapping[str, Method]
) -> Table:
    rows = [
        (task, *pair, *t_test(*(experiment.per_fold(task, methods[label]) for label in pair)))
        for task in CLASSES
        for pair in pairs
    ]
    return Table(name, "t-tests", _T_TESTS, ("task", "first", "second", "difference", "t", "p", "corrected p"), rows)


def _trend(experiment: Experiment, task: str, methods: Sequence[Method]) -> Chart:
    lines: defaultdict[str, list[Point]] = defaultdict(list)
    for method in sorted(methods, key=lambda method: (method.remedy.weight, method.remedy.copies)):
        if not method.remedy.negatives:
            value = experiment.mean(task, method).balanced_accuracy or 0.0
            lines[f"weight w={method.remedy.weight}"].append((method.remedy.copies, value))
    return Chart(f"Balanced accuracy, {task}", "copies of each positive sentence, m", lines)
