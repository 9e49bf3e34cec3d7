"""Run the experiment: cross-validation on the training notes, then the held-out test."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from medtrail.errors import MedtrailError
from medtrail.extraction.extractor import Extractor
from medtrail.records import LabelledNote, Note
from medtrail.study.discontinuation.figures import Figures, mean_figures
from medtrail.study.discontinuation.fold import Outcome, Rows, Trial, run_fold
from medtrail.study.discontinuation.methods import (
    CLASSIFIER_METHODS,
    REMEDIES,
    REPRESENTATION_METHODS,
    REPRESENTATIONS,
    Method,
    remedy_methods,
)
from medtrail.study.discontinuation.sentences import CLASSES, REASONS, Sentence, sentences_of, vector_text
from medtrail.study.own_model import OwnAnswers, own_answers
from medtrail.study.plan import Plan, steady
from medtrail.study.splits import Deal, Mask, require_classes
from medtrail.study.vectors import MOST_WORDS, WordVectors

_TEST_SHARE = 0.1
_TUNING_SENTENCES = 5000
_QUICK_SENTENCES, _QUICK_TUNING_SENTENCES, _QUICK_WORDS = 2000, 500, 60_000


@dataclass(frozen=True, slots=True)
class Experiment:
    """Everything that was measured."""

    train: list[Sentence]
    test: list[Sentence]
    folds: list[Mask]  # over `train`
    validated: dict[Trial, list[Outcome]]  # one for each fold
    tested: dict[Trial, Outcome]
    own: OwnAnswers
    vector_words: int

    def per_fold(self, task: str, method: Method) -> list[Figures]:
        """Return a method's figures in each fold."""
        return [outcome.figures for outcome in self.validated[task, method]]

    def mean(self, task: str, method: Method) -> Figures:
        """Return a method's figures, averaged over the folds."""
        return mean_figures(self.per_fold(task, method))


def run_experiment(
    notes: Sequence[LabelledNote],
    test_notes: Sequence[LabelledNote] | None,
    unlabelled: Iterable[Note] | None,
    extractor: Extractor,
    plan: Plan,
) -> Experiment:
    """With no `test_notes`, hold out a tenth of `notes`. With no `unlabelled`, learn vectors from the training text."""
    train, test = _divide(notes, test_notes, plan)
    plan.progress(f"{len(train):,} sentences to train on, {len(test):,} to test on")
    if unlabelled is None:
        unlabelled = (item.note for item in dict.fromkeys(row.source for row in train))
    vectors, vector_words = _learn_vectors(unlabelled, test, plan)

    rows, tuning_rows = Rows.of(train), _QUICK_TUNING_SENTENCES if plan.quick else _TUNING_SENTENCES
    methods = dict.fromkeys([*CLASSIFIER_METHODS, *REPRESENTATION_METHODS, *remedy_methods(plan.quick)])
    trials = [(task, method) for task in CLASSES for method in methods]
    folds = [held for held in rows.deal(plan.seed + 1).folds(plan.folds) if held.any()]
    jobs = [(rows[~held], rows[held], trials, vectors, tuning_rows, plan.seed) for held in folds]
    by_fold = plan.run("cross-validation: fold", run_fold, jobs)
    validated = {trial: [outcomes[trial] for outcomes in by_fold] for trial in trials}

    with steady():
        tested = run_fold(rows, Rows.of(test), _finalists(validated), vectors, tuning_rows, plan.seed)
    plan.progress("held-out test done")
    own = own_answers(extractor, (row.source for row in test), is_separate=test_notes is not None, workers=plan.workers)
    return Experiment(train, test, folds, validated, tested, own, vector_words)


def _divide(
    notes: Sequence[LabelledNote], test_notes: Sequence[LabelledNote] | None, plan: Plan
) -> tuple[list[Sentence], list[Sentence]]:
    train = sentences_of(notes)
    if test_notes is None:
        held = _deal(train, plan.seed).share(_TEST_SHARE)
        train, test = list(compress(train, ~held)), list(compress(train, held))
    else:
        test = sentences_of(test_notes)
    require_classes(((row.note, row.category) for row in train), CLASSES[REASONS], plan.folds, "class of sentence")
    if not test:
        raise MedtrailError("too few examples: no sentence of four words or more is left to test on; label more notes")
    if plan.quick:
        train = list(compress(train, _deal(train, plan.seed).sample(_QUICK_SENTENCES, plan.folds)))
    return train, test


def _deal(sentences: Sequence[Sentence], seed: int) -> Deal:
    return Deal((row.note for row in sentences), (row.category for row in sentences), seed)


def _learn_vectors(notes: Iterable[Note], test: Sequence[Sentence], plan: Plan) -> tuple[WordVectors, int]:
    text = vector_text(notes, _QUICK_WORDS if plan.quick else MOST_WORDS, test)
    words = sum(map(len, text))
    plan.progress(f"learning word vectors from {words:,} words")
    with steady():
        vectors = WordVectors.learn(text, seed=plan.seed)
        for count in REPRESENTATIONS["CEVR"]["n_clusters"]:  # once here, and not again in each process
            vectors.clusters(count, plan.seed)
    plan.progress(f"{len(vectors.rows):,} word vectors learned and clustered")
    return vectors, words


def _finalists(validated: dict[Trial, list[Outcome]]) -> list[Trial]:
    """Choose for the held-out test the paper's three, and each remedy at its best setting in cross-validation."""

    def merit(trial: Trial) -> float:
        return float(np.mean([outcome.figures.balanced_accuracy or 0 for outcome in validated[trial]]))

    finalists: list[Trial] = []
    for task in CLASSES:
        finalists += [(task, Method(name)) for name in ("NGram", "CEVR", "SEVR")]
        finalists += [
            max((trial for trial in validated if (trial[0], trial[1].remedy.kind) == (task, kind)), key=merit)
            for kind in REMEDIES
        ]
    return finalists
