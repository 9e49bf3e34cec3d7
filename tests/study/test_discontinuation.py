from dataclasses import astuple, replace

import numpy as np
import pytest
from scipy.stats import ttest_rel

from medtrail.records import Label, LabelledNote, Note
from medtrail.study import NGram, WordVectors
from medtrail.study.discontinuation.figures import Answers, Figures, t_test, task_figures
from medtrail.study.discontinuation.fold import Rows, run_fold
from medtrail.study.discontinuation.methods import PLAIN_SEVR, Method, Remedy
from medtrail.study.discontinuation.sentences import BINARY, NEGATIVE, REASONS, sentences_of, vector_text


def test_sentences_are_prepared_and_take_their_first_ending():
    text = "Stopped Zocor. Lasix was d/c'd for cost, and\nwarfarin was held after bleeding. She was given Ancef."
    events = {"Zocor": ("stop", "unknown"), "warfarin": ("hold", "adverse_event"), "Lasix": ("stop", "access")}
    labels = [
        Label(text.index(name), text.index(name) + len(name), "drug", *event)
        for name, event in {**events, "Ancef": ("given",)}.items()
    ]
    rows = sentences_of([LabelledNote(Note(text, "n"), tuple(labels))])
    assert [(row.lemmas, row.category, row.has_keyword) for row in rows] == [
        ("lasix be dcd for cost and warfarin be hold after bleed", "Non_Medical", True),
        ("she be give ancef", NEGATIVE, False),
    ]


def test_word_vectors_never_see_the_test():
    held_out = sentences_of([LabelledNote(Note("The rash has gone away.", "a1-0"), ())])
    unlabelled = [
        Note("The rash has gone away. Other words of that note.", "a1"),
        Note("The rash has gone away. No pain at all.", "b"),
        Note("Another note, same id.", "a1"),
    ]
    assert vector_text(unlabelled, 100, held_out) == [["no", "pain", "at", "all"], ["another", "note", "same", "id"]]
    assert len(vector_text(unlabelled, 4, held_out)) == 1


def test_binary_figures_worked_by_hand():
    truth = np.array(["discontinued"] * 2 + [NEGATIVE] * 4)
    scores = np.array([3, -1, 1, -2, -3, -4.0])
    answers = Answers(np.where(scores > 0, "discontinued", NEGATIVE), np.column_stack([scores, -scores]))
    assert astuple(task_figures(BINARY, truth, answers)) == pytest.approx((1 / 2, 3 / 4, 5 / 8, 1 / 2, 7 / 8, 5 / 6))


def test_the_mean_over_classes_skips_those_with_no_sentence():
    truth, answers = np.array(["Unknown", "Unknown", NEGATIVE]), np.array(["Unknown", "Non_Medical", NEGATIVE])
    assert astuple(task_figures(REASONS, truth, Answers(answers))) == (0.75, 1, 0.875, 1, None, None)


def test_the_t_test_is_students():
    first, second = [0.8, 0.7, 0.75, 0.9], [0.7, 0.69, 0.7, 0.8]
    one, other = ([Figures(None, None, value, None, None, None) for value in values] for values in (first, second))
    found = t_test(one, other)
    assert (found.t, found.p) == pytest.approx(tuple(ttest_rel(first, second)))
    assert found.corrected_p > found.p
    assert t_test(one, one) == (0, None, None, None)


def test_remedies_resample():
    classes = np.array(["Unknown", *[NEGATIVE] * 5])
    assert Remedy(copies=3).rows(classes, 0).tolist() == [0, 0, 0, 1, 2, 3, 4, 5]
    assert classes[Remedy(negatives=2).rows(classes, 0)].tolist() == ["Unknown", NEGATIVE, NEGATIVE]


@pytest.fixture(scope="module")
def division(notes):
    rows = Rows.of(sentences_of(notes))
    held = rows.deal(0).share(0.3)
    return rows[~held], rows[held], WordVectors.learn([text.split() for text in rows.texts[~held]])


def test_nothing_is_fitted_on_the_test_side(division, monkeypatch):
    train, test, vectors = division
    fitted, fit = set(), NGram.fit_transform
    monkeypatch.setattr(NGram, "fit_transform", lambda self, texts: fitted.update(texts) or fit(self, texts))
    run_fold(train, test, [(BINARY, Method(name)) for name in ("NGram", "CEVR", "SEVR")], vectors, 1000, 0)
    assert fitted == set(train.texts)
    assert set(test.texts) - fitted


def test_the_test_sides_labels_change_no_setting_and_no_answer(division):
    train, test, vectors = division
    trials = [(REASONS, PLAIN_SEVR), (BINARY, replace(PLAIN_SEVR, remedy=Remedy(4, 2)))]
    honest = run_fold(train, test, trials, vectors, 1000, 0)
    shuffled = run_fold(train, replace(test, categories=np.roll(test.categories, 1)), trials, vectors, 1000, 0)
    for trial in trials:
        assert honest[trial].settings == shuffled[trial].settings
        assert (honest[trial].answers.scores == shuffled[trial].answers.scores).all()
        assert honest[trial].figures.balanced_accuracy > 0.95 > shuffled[trial].figures.balanced_accuracy
