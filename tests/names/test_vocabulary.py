from collections import Counter, defaultdict

import pytest

from medtrail.labels import KINDS
from medtrail.names.families import belongs_to
from medtrail.names.lexicon import JOINER, built_in_terms, name_key

CONCEPTS = {term.concept for term in built_in_terms()}


@pytest.mark.parametrize(
    ("name", "drug", "rxcui"),
    [
        ("Lasix", "furosemide", "4603"),
        ("paracetamol", "acetaminophen", "161"),
        ("Lipitor", "atorvastatin", "83367"),
        ("Idvynso", "doravirine / islatravir", "2055755 / 2741688"),
        ("baxdrostat", "baxdrostat", "2743398"),
    ],
)
def test_codes(finder, name, drug, rxcui):
    concept = finder.lexicon.lookup(name)
    assert (concept.drug, concept.rxcui) == (drug, rxcui)


def test_rows_are_well_formed():
    for concept in CONCEPTS:
        parts = concept.drug.split(JOINER)
        assert concept.kind in KINDS, concept
        assert concept.drug == JOINER.join(sorted(parts)).lower(), concept
        assert not concept.rxcui or [code.isdigit() for code in concept.rxcui.split(JOINER)] == [True] * len(parts)


def test_no_code_or_name_stands_for_two_drugs():
    codes = Counter(concept.rxcui for concept in CONCEPTS if concept.rxcui.isdigit())
    assert [code for code, count in codes.items() if count > 1] == []
    drugs = defaultdict(set)
    for term in built_in_terms():
        if JOINER not in term.name:
            drugs[name_key(term.name)].add(term.concept.drug)
    assert {key: found for key, found in drugs.items() if len(found) > 1} == {}


@pytest.mark.parametrize(
    ("name", "family", "member"),
    [
        ("lisinopril", "antihypertensive", True),
        ("apixaban", "doac", True),
        ("fondaparinux", "doac", False),
        ("metformin", "antibiotic", False),
    ],
)
def test_families(finder, name, family, member):
    assert belongs_to(finder.lexicon.lookup(name), family) == member
