import json
from datetime import date

import pytest
from fhir.resources.R4B.medicationstatement import MedicationStatement  # R4B left this resource as it was in R4

from medtrail.records import Note
from medtrail.writing.fhir import MedicationStatements

NOTE = Note("Lasix 40 mg\nstopped for cramps.", "n1", "p1", date(2024, 3, 1))


@pytest.fixture
def statements(tmp_path, save):
    def validated(note, *mentions, quotes=True):
        path = save(MedicationStatements(quotes), tmp_path / "out.ndjson", (note, mentions))
        lines = path.read_text().splitlines()
        for line in lines:
            MedicationStatement.model_validate_json(line)
        return list(map(json.loads, lines))

    return validated


def test_a_stop_has_its_reason_and_its_note(statements, mention):
    details = {"drug": "furosemide", "rxcui": "4603", "reason_text": "cramps", "event_date": "2024-02-20"}
    (resource,) = statements(NOTE, mention(NOTE, "Lasix", "stop", "adverse_event", **details))
    assert resource["status"] == "stopped"
    assert resource["statusReason"][0]["text"] == "cramps"
    assert resource["statusReason"][0]["coding"][0]["code"] == "adverse_event"
    assert resource["medicationCodeableConcept"]["coding"][0]["code"] == "4603"
    assert resource["subject"] == {"reference": "Patient/p1"}
    assert resource["derivedFrom"] == [{"reference": "DocumentReference/n1"}]
    assert resource["effectivePeriod"] == {"end": "2024-02-20"}


@pytest.mark.parametrize(
    ("event", "more", "expected"),
    [
        ("start", {}, ["active"]),
        ("start", {"planned": True}, ["intended"]),
        ("continue", {}, ["active"]),
        ("hold", {}, ["on-hold"]),
        ("past", {"reason": "completed"}, ["completed"]),
        ("not_taken", {}, ["not-taken"]),
        ("", {"status": "discontinued"}, ["stopped"]),
        ("allergy", {}, []),
        ("other", {}, []),
    ],
)
def test_the_status_follows_the_event(statements, mention, event, more, expected):
    assert [resource["status"] for resource in statements(NOTE, mention(NOTE, "Lasix", event, **more))] == expected


@pytest.mark.parametrize("odd", ["", " ", "a/b c", "x" * 65, "Müller_1"])
def test_ids_that_fhir_does_not_allow_are_no_references(statements, mention, odd):
    note = Note("\x00 it \x1b", odd, odd)
    (resource,) = statements(note, mention(note, "it", drug="", kind="unnamed"))
    assert "reference" not in resource["subject"] | resource["derivedFrom"][0]
    assert all(resource.values())


def test_a_combination_gives_a_statement_for_each_ingredient(statements, mention):
    both = statements(NOTE, mention(NOTE, "Lasix", drug="a / b", rxcui="1 / 2"))
    assert [one["medicationCodeableConcept"]["coding"][0]["display"] for one in both] == ["a", "b"]
    assert both[0]["id"] != both[1]["id"]


def test_no_text_quotes_nothing(statements, mention):
    row = mention(NOTE, "Lasix", "stop", "adverse_event", drug="furosemide", dose="40 mg", reason_text="cramps")
    text = json.dumps(statements(NOTE, row, quotes=False))
    assert not any(words in text for words in ("Lasix", "40 mg", "cramps"))
