import itertools
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import medtrail
from medtrail.labels import STATUS_OF
from medtrail.records import NOTE_LIMIT

PARTS = [
    "Lasix",
    "stopped",
    "vitamin D",
    "for cough",
    "40 mg",
    "PLAN:",
    "\r\n",
    ".",
    "😀",
    "İ",
    "ﬁ",
    "\ud83d",
    "\0",
    "2/2",
]
PARTS += ["on 3/2/2024", "switched to", "until May", "9999 years ago", "[**Name**]", "(", "-\n", "  ", "antibiotics"]
texts = st.lists(st.sampled_from(PARTS) | st.text(max_size=6), max_size=25).map(" ".join)


def test_the_public_names():
    assert all(getattr(medtrail, name) for name in medtrail.__all__)
    assert not hasattr(medtrail, "nothing")


@pytest.mark.parametrize("text", ["", " \n", None, "No complaints."])
def test_a_note_without_names_gives_no_rows(text):
    assert medtrail.extract(text) == []


@settings(derandomize=True, deadline=None, max_examples=300)
@given(texts)
def test_rows_point_at_their_text(text):
    rows = medtrail.extract(text, note_date="2024-02-29")
    for row in rows:
        assert text[row.start : row.end] == row.text
        assert row.text in row.sentence
        assert row.sentence in text
        assert row.reason_text in text
        assert row.status == STATUS_OF[row.event]
        assert bool(row.reason) == (row.status == "discontinued")
    assert all(earlier.end <= later.start for earlier, later in itertools.pairwise(rows))


def test_other_notes_do_not_change_a_notes_rows():
    notes = ["Warfarin was held for surgery.", "Takes aspirin. " * 30, "Tried melatonin years ago; it did not help."]
    forwards = [medtrail.load().extract(note) for note in notes]
    assert [medtrail.extract(note) for note in reversed(notes)] == forwards[::-1]


def test_a_long_note_keeps_its_offsets():
    text = ("The patient slept well and walked the hall twice. " * 2500 + "Digoxin was stopped.\n\n") * 4
    rows = medtrail.extract(text)
    assert [(text[row.start : row.end], row.event) for row in rows] == [("Digoxin", "stop")] * 4


def test_a_timestamp_is_read_as_its_date():
    (row,) = medtrail.extract("Takes digoxin.", note_date=datetime(2024, 3, 1, 23, 30))
    assert row.note_date == "2024-03-01"


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (["Takes digoxin."], {}, "must be a str"),
        ("Takes digoxin.", {"note_date": "March"}, "note_date"),
        ("x" * (NOTE_LIMIT + 1), {}, "limit"),
    ],
    ids=["list", "date", "size"],
)
def test_bad_arguments_are_named(text, options, message):
    with pytest.raises(medtrail.MedtrailError, match=message):
        medtrail.extract(text, **options)
