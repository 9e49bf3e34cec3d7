"""Tune, train and test methods on one division of the sentences. All that is fitted sees its training side only."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import ParameterGrid

from medtrail.study.discontinuation.figures import Answers, Figures, task_figures
from medtrail.study.discontinuation.methods import REPRESENTATIONS, Method, Remedy, make_representation
from medtrail.study.discontinuation.sentences import CLASSES, Sentence, class_in
from medtrail.study.splits import Deal, Mask
from medtrail.study.tuning import min_df_for
from medtrail.study.vectors import WordVectors

Trial = tuple[str, Method]  # a task and a method
Settings = Mapping[str, Any]

_VALIDATION_SHARE = 0.3
_FEWEST_TUNING_NOTES = 10  # of each class, where a fold has so many


@dataclass(frozen=True, slots=True)
class Rows:
    """Sentences as columns."""

    notes: NDArray[np.object_]
    texts: NDArray[np.object_]
    categories: NDArray[np.object_]

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> "Rows":
        """Keep what a classifier may see."""
        return cls(*np.array([(row.note, row.lemmas, row.category) for row in sentences], object).T)

    def __getitem__(self, rows: Mask) -> "Rows":
        return Rows(self.notes[rows], self.texts[rows], self.categories[rows])

    def classes(self, task: str) -> NDArray[np.str_]:
        """Return the true classes."""
        return np.array([class_in(task, category) for category in self.categories])

    def deal(self, seed: int) -> Deal:
        """Order the notes for division."""
        return Deal(self.notes, self.categories, seed)


@dataclass(frozen=True, slots=True)
class Outcome:
    """What tuning chose for a method, and how it then did on the test side."""

    settings: Settings
    answers: Answers
    figures: Figures


def run_fold(
    train: Rows, test: Rows, trials: Iterable[Trial], vectors: WordVectors, tuning_rows: int, seed: int
) -> dict[Trial, Outcome]:
    """Search each method's grid on a sample of `train`, refit the best on all of it, and answer `test`."""
    sample = train[train.deal(seed).sample(tuning_rows, _FEWEST_TUNING_NOTES)]
    validation = sample.deal(seed + 1).share(_VALIDATION_SHARE)
    inner = _Division(sample[~validation], sample[validation], vectors, seed)
    outer = _Division(train, test, vectors, seed)
    outcomes = {}
    for task, method in trials:
        representation, classifier = inner.best_settings(task, method)
        answers = outer.answer(task, method, representation, classifier)
        figures = task_figures(task, outer.truth[task], answers)
        outcomes[task, method] = Outcome({**representation, **classifier}, answers, figures)
    return outcomes


class _Division:
    """A training side and a test side. Each representation is fitted once, for all tasks and classifiers."""

    def __init__(self, train: Rows, test: Rows, vectors: WordVectors, seed: int) -> None:
        self._train, self._test, self._vectors, self._seed = train, test, vectors, seed
        self._classes = {task: train.classes(task) for task in CLASSES}
        self.truth = {task: test.classes(task) for task in CLASSES}
        self._matrices: dict[tuple[Any, ...], tuple[Any, Any]] = {}
        self._best: dict[Trial, tuple[Settings, Settings]] = {}

    def best_settings(self, task: str, method: Method) -> tuple[Settings, Settings]:
        """Return the representation's and the classifier's settings that give the best balanced accuracy."""

        def merit(settings: tuple[Settings, Settings]) -> float:
            answers = Answers(self.answer(task, method, *settings).classes)
            return task_figures(task, self.truth[task], answers).balanced_accuracy or 0.0

        if (task, method) not in self._best:
            representations = list(ParameterGrid(REPRESENTATIONS[method.representation]))
            if method.remedy.kind:  # a remedy is tried on the representation that was best without it
                representations = [self.best_settings(task, replace(method, remedy=Remedy()))[0]]
            grid = [(one, other) for one in representations for other in ParameterGrid(method.classifier_grid)]
            self._best[task, method] = max(grid, key=merit)
        return self._best[task, method]

    def answer(self, task: str, method: Method, representation: Settings, classifier: Settings) -> Answers:
        """Train on one side, and classify the other."""
        train, test = self._represented(method.representation, representation)
        rows = method.remedy.rows(self._classes[task], self._seed)
        classes = self._classes[task][rows]
        fitted = method.make_classifier(classifier, classes, self._seed).fit(train[rows], classes)
        scores = fitted.predict_proba(test) if hasattr(fitted, "predict_proba") else fitted.decision_function(test)
        if scores.ndim == 1:
            scores = np.column_stack([-scores, scores])
        of_class = dict(zip(fitted.classes_, scores.T, strict=True))
        in_order = np.column_stack([of_class.get(name, np.zeros(len(scores))) for name in CLASSES[task]])
        return Answers(fitted.classes_[scores.argmax(1)], in_order)

    def _represented(self, name: str, settings: Settings) -> tuple[Any, Any]:
        if (key := (name, *settings.items())) not in self._matrices:
            texts = self._train.texts
            transformer = make_representation(name, settings, self._vectors, min_df_for(texts), self._seed)
            self._matrices[key] = transformer.fit_transform(texts), transformer.transform(self._test.texts)
        return self._matrices[key]
