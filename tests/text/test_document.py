import textwrap
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from medtrail.text.document import Document


def sentences(text):
    document = Document(text)
    return [" ".join(document.quote(*bounds).split()) for bounds in pairwise(document.sentence_bounds)]


@pytest.mark.parametrize(
    "expected",
    [
        ["She stopped vitamin D.", "Lisinopril continues."],
        ["Dr. X gave 0.5 mg p.o. b.i.d. for pain.", "It helped."],
        ["Cultures grew E. coli again.", "no fever since."],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected


def test_each_item_of_a_list_is_a_sentence():
    assert sentences("Medications:\n1. Aspirin 81 mg\n2. Lasix") == ["Medications:", "1. Aspirin 81 mg", "2. Lasix"]


@pytest.mark.parametrize("width", [40, 60, 72])
def test_wrapping_changes_no_sentence(width):
    text = "She took simvastatin for many years without any trouble. It was stopped last spring when her legs ached."
    assert sentences(textwrap.fill(text, width)) == sentences(text)


@pytest.mark.parametrize(
    ("text", "section"),
    [
        ("ALLERGIES: penicillin", "allergies"),
        ("Discharge Medications:\n1. aspirin", "discharge_medications"),
        ("Seen today.  FAMILY HISTORY:  Mother took tamoxifen", "family_history"),
        ("Assessment and Plan\nStart metformin", "plan"),
        ("She has no allergies\nTakes aspirin", ""),
    ],
)
def test_sections(text, section):
    document = Document(text)
    assert document.heading(len(document.words) - 1).section == section


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_sentences_cover_the_tokens(text):
    document = Document(text)
    assert len(document.words) == len(document.starts) == len(document.ends)
    for token in range(len(document.words)):
        first, stop = document.sentence(token)
        assert first <= token < stop
