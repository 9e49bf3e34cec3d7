import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from medtrail.errors import MedtrailError
from medtrail.records import LabelledNote, Note
from medtrail.study.splits import Deal, apart_from, note_keys, require_classes


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("abcdefghijkl"), st.sampled_from("xyz")), min_size=1), st.integers(0, 9))
def test_each_note_lies_in_one_fold(rows, seed):
    notes, classes = map(np.array, zip(*rows, strict=True))
    folds = Deal(notes, classes, seed).folds(3)
    assert (np.sum(folds, 0) == 1).all()
    assert all(set(notes[held]).isdisjoint(notes[~held]) for held in folds)


def test_every_fold_gets_a_rare_class_and_the_seed_picks_the_notes():
    notes, classes = list(map(str, range(200))), np.array(["rare"] * 10 + ["common"] * 190)
    assert [(classes[held] == "rare").sum() for held in Deal(notes, classes, 0).folds(10)] == [1] * 10
    first, again, other = (Deal(notes, classes, seed).share(0.3).tolist() for seed in (0, 0, 1))
    assert first == again != other
    assert (sum(first[:10]), sum(first)) == (3, 60)


def test_a_sample_keeps_a_rare_class():
    classes = np.array(["rare"] * 4 + ["common"] * 996)
    sample = Deal(map(str, range(1000)), classes, 0).sample(50, least=3)
    assert ((classes[sample] == "rare").sum(), sample.sum()) == (3, 53)


@pytest.mark.parametrize(
    ("ids", "notes"),
    [
        (["mts-a0b9-0", "mts-a0b9-1", "mts-a0b9", "mts-77c1-0"], 2),
        (["note-1", "note-2", "note-3"], 3),
        ([f"site1-{number}" for number in range(60)], 60),
        (["", ""], 2),
    ],
)
def test_excerpts_share_a_key_and_numbered_notes_do_not(ids, notes):
    assert len(set(note_keys([Note(f"text {at}", name) for at, name in enumerate(ids)]))) == notes


def test_copies_share_a_key():
    assert note_keys([Note("Takes iron.", "a"), Note("takes  IRON.\n", "b")]) == ["a", "a"]


def test_the_test_sets_notes_leave_the_training_set():
    def labelled(*pairs):
        return [LabelledNote(Note(text, name), ()) for name, text in pairs]

    notes = labelled(("copy", "ONE"), ("x9-0", "an excerpt"), ("n1", "another note with that id"), ("n2", "new"))
    test = labelled(("n1", "one"), ("x9", "a whole note"))
    assert [item.note.note_id for item in apart_from(notes, test)] == ["n1", "n2"]


def test_too_few_counts_notes_not_rows():
    with pytest.raises(MedtrailError, match=r"too few examples for 3 folds.*rare in 1, absent in 0"):
        require_classes(
            [("a", "rare")] * 5 + [(note, "common") for note in "abc"], ["common", "rare", "absent"], 3, "x"
        )
