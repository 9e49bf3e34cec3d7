"""The tables of the held-out test: figures, categories, confusions and misclassified sentences."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import NDArray

from medtrail.labels import CATEGORY_OF, ENDINGS
from medtrail.model.published.sevr import DISCONTINUED
from medtrail.study.discontinuation.experiment import Experiment
from medtrail.study.discontinuation.figures import FIGURE_COLUMNS, Answers, class_figures, task_figures
from medtrail.study.discontinuation.methods import PLAIN_SEVR
from medtrail.study.discontinuation.sentences import (
    BINARY,
    CLASSES,
    KEYWORDS,
    NEGATIVE,
    REASONS,
    Sentence,
    class_in,
    first_categories,
    keyword_classes,
)
from medtrail.study.own_model import OwnAnswers
from medtrail.study.results import OTHER_NOTES, Table
from medtrail.study.splits import Mask
from medtrail.text.cues import ENDING_WORDS
from medtrail.text.document import Document

# Sensitivity, specificity and balanced accuracy on the paper's own held-out notes.
_PAPER: dict[tuple[str, str], tuple[float | None, ...]] = {
    (BINARY, KEYWORDS): (0.1831, None, None),
    (BINARY, "NGram"): (None, None, 0.770),
    (BINARY, "SEVR"): (0.5634, 0.9936, 0.779),
    (BINARY, "SEVR, oversampling and weights"): (0.5775, 0.9925, 0.785),
    (REASONS, "NGram"): (None, None, 0.708),
    (REASONS, "SEVR"): (None, None, 0.720),
    (REASONS, "SEVR, oversampling and weights"): (None, None, 0.745),
}
_PAPER_COLUMNS = tuple(f"paper's {name} (other notes)" for name in FIGURE_COLUMNS[:3])
_FIGURES = (
    "Balanced accuracy, the mean of sensitivity and specificity, is what the paper calls AUC. The ROC and "
    "precision-recall (PR) areas need a score for each sentence. For five classes, each figure is the mean over the "
    "classes, one against the rest. Remedies have the setting that was best in cross-validation."
)


@dataclass(frozen=True, slots=True)
class _Entry:
    task: str
    method: str
    truth: NDArray[np.str_]
    answers: Answers

    def __getitem__(self, rows: Mask) -> "_Entry":
        return _Entry(self.task, self.method, self.truth[rows], self.answers[rows])


def held_out_tables(experiment: Experiment) -> list[Table]:
    """Return the test's figures. medtrail's model is among them only for sentences that it has not seen."""
    test, own = experiment.test, experiment.own
    truth = {task: np.array([class_in(task, row.category) for row in test]) for task in CLASSES}
    entries = [_Entry(BINARY, KEYWORDS, truth[BINARY], Answers(np.array(keyword_classes(test))))]
    entries += [
        _Entry(task, str(method), truth[task], outcome.answers) for (task, method), outcome in experiment.tested.items()
    ]
    unseen, categories = np.array([row.source in own.mentions for row in test]), _own_categories(own, test)
    own_entries = [
        _Entry(task, own.name, truth[task], Answers(np.array([class_in(task, name) for name in categories])))
        for task in CLASSES
    ]
    if unseen.all():
        entries += own_entries
    tables = [_figures("held_out", f"All {len(test):,} test sentences", entries)]
    if unseen.any() and not unseen.all():
        title = f"The {unseen.sum():,} test sentences that {own.name} has not seen"
        tables.append(_figures("held_out_unseen", title, [entry[unseen] for entry in (*entries, *own_entries)]))
    five = [entry for entry in entries if entry.task == REASONS]
    return [*tables, _categories(five), _confusions(five)]


def error_tables(experiment: Experiment) -> list[Table]:
    """Return the test sentences that plain SEVR gets wrong, and their counts by likely cause."""
    rows = [
        (task, row.source.note.note_id, truth, str(answer), _cause(row), row.text)
        for task in CLASSES
        for row, answer in zip(experiment.test, experiment.tested[task, PLAIN_SEVR].answers.classes, strict=True)
        if (truth := class_in(task, row.category)) != answer
    ]
    counts = [(*key, count) for key, count in sorted(Counter((row[0], row[4]) for row in rows).items())]
    hint = "The cause is read from the labels and the words, and is a guess. Wrong labels take a person to find."
    columns = ("task", "note_id", "labelled", "predicted", "likely cause", "sentence")
    return [
        Table("error_causes", "Errors of SEVR by likely cause", hint, ("task", "likely cause", "sentences"), counts),
        Table("misclassified", "Misclassified sentences", "Plain SEVR, on the test notes.", columns, rows, shown=50),
    ]


def _own_categories(own: OwnAnswers, test: Sequence[Sentence]) -> list[str]:
    found = {
        item: first_categories(
            Document(item.note.text),
            [(row.start, row.reason_category or CATEGORY_OF["unknown"]) for row in rows if row.status == DISCONTINUED],
        )
        for item, rows in own.mentions.items()
    }
    return [found.get(row.source, {}).get(row.first, NEGATIVE) for row in test]


def _figures(name: str, title: str, entries: Sequence[_Entry]) -> Table:
    rows = [
        (
            entry.task,
            entry.method,
            *astuple(task_figures(entry.task, entry.truth, entry.answers)),
            *_PAPER.get((entry.task, entry.method.partition(" (")[0]), (None, None, None)),
        )
        for entry in sorted(entries, key=lambda entry: entry.task != BINARY)
    ]
    return Table(name, title, f"{_FIGURES} {OTHER_NOTES}", ("task", "method", *FIGURE_COLUMNS, *_PAPER_COLUMNS), rows)


def _categories(entries: Sequence[_Entry]) -> Table:
    rows = [
        (
            one.method,
            name,
            int((one.truth == name).sum()),
            *astuple(class_figures(REASONS, name, one.truth, one.answers)),
        )
        for one in entries
        for name in CLASSES[REASONS]
    ]
    columns = ("method", "class", "sentences", *FIGURE_COLUMNS)
    return Table("categories", "Category by category", "Each class against the other four.", columns, rows)


def _confusions(entries: Sequence[_Entry]) -> Table:
    names = CLASSES[REASONS]
    rows = [
        (one.method, name, *(int((one.answers.classes[one.truth == name] == answer).sum()) for answer in names))
        for one in entries
        for name in names
    ]
    hint = "A row is the labelled class, and a column the predicted one."
    return Table("confusion", "Confusion matrices", hint, ("method", "labelled", *names), rows)


def _cause(row: Sentence) -> str:
    inside = range(row.start, row.start + len(row.text))
    labels = [label for label in row.source.labels if label.start in inside]
    endings = [label for label in labels if label.event in ENDINGS]
    has_cue = not ENDING_WORDS.isdisjoint(Document(row.text).words)
    if not endings:
        return "a stop word, but no drug is stopped" if has_cue else "other"
    if len({label.event in ENDINGS and CATEGORY_OF[label.reason or "unknown"] for label in labels}) > 1:
        return "mixed events"
    if any(label.reason_start is not None and label.reason_start not in inside for label in endings):
        return "context in another sentence"
    return "other" if has_cue else "implicit stop"
