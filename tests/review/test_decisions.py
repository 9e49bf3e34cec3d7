"""What is saved, what stays hidden, and which labels stand."""

import pytest

from medtrail.errors import MedtrailError
from medtrail.reading.labelled import read_labelled

NOTE = "Stopped [warfarin|stop why=access] and takes [digoxin|continue] daily."
WARFARIN = {"start": 8, "end": 16, "event": "stop", "checked": True}


def standing(folder):
    """The events that `train` would get, or None if no note counts."""
    try:
        return [label.event for labelled in read_labelled(folder) for label in labelled.labels]
    except MedtrailError as error:
        assert "holds no labelled notes" in str(error)


def test_validation_sends_nothing_of_the_models_answer(make_project, desk):
    text = "Stopped warfarin and takes digoxin daily."
    found, not_found = make_project(NOTE, name="found"), make_project(text, name="not found")
    assert desk(found).items() == desk(not_found).items()


def test_marked_names_come_without_events(make_project, desk):
    (item,) = desk(make_project(NOTE, marks_names=True)).items()
    assert {key: (part["event"], part["reason"]) for key, part in item["parts"].items()} == {
        "8:16": ("", ""),
        "27:34": ("", ""),
    }


def test_reviewers_do_not_see_each_other(make_project, desk):
    folder = make_project(NOTE)
    desk(folder).label(desk(folder).item("n1"), "warfarin hold")
    item = desk(folder, reviewer="B").item("n1")
    assert (item["parts"], item["others"], item["done"]) == ({}, [], False)
    assert desk(folder, reviewer=" a ").item("n1")["done"]


def test_only_wholly_checked_notes_count(make_project, desk):
    folder = make_project(NOTE)
    reviewer = desk(folder, "improve")
    reviewer.decide(reviewer.item("n1"), {"8:16": WARFARIN})
    assert reviewer.decide(reviewer.item("n1"), {}, done=True).status_code == 409
    reviewer.decide(reviewer.item("n1"), {"27:34": None})
    assert standing(folder) is None
    reviewer.decide(reviewer.item("n1"), {}, done=True)
    assert standing(folder) == ["stop"]
    reviewer.decide(reviewer.item("n1"), {}, done=False)
    assert standing(folder) is None


def test_a_difference_waits_to_be_settled_and_reopens_if_an_answer_changes(make_project, desk):
    folder = make_project(NOTE)
    first, second, settler = desk(folder), desk(folder, reviewer="B"), desk(folder, settling=True)
    first.label(first.item("n1"), "warfarin stop access")
    second.label(second.item("n1"), "warf stop access")
    assert (standing(folder), settler.items()) == (["stop"], [])
    second.label(second.item("n1"), "warfarin hold access")
    assert standing(folder) is None
    settler.label(settler.item("n1"), "warfarin past")
    assert standing(folder) == ["past"]
    second.label(second.item("n1"), "warfarin hold access", "digoxin continue")
    assert standing(folder) is None
    assert [part["event"] for part in settler.item("n1")["parts"].values()] == ["", ""]


def test_the_later_of_validating_and_improving_stands(make_project, desk):
    folder = make_project(NOTE)
    for task, event in (("validate", "stop"), ("improve", "hold"), ("validate", "past")):
        desk(folder, task).label(desk(folder, task).item("n1"), f"warfarin {event}")
        assert standing(folder) == [event]


@pytest.mark.parametrize(
    ("key", "change", "cause"),
    [
        ("8:99", {"end": 99}, "not a span"),
        ("8:16", {"start": "8"}, "whole numbers"),
        ("1:2", {}, "key"),
        ("8:16", {"event": "vanish"}, "unknown event"),
        ("8:16", {"event": "start", "reason": "access"}, "has a reason"),
        ("8:16", {"reason_start": 5, "reason_end": 500}, "not a span"),
        ("8:30", {"end": 30}, "overlap"),
    ],
)
def test_a_wrong_mention_is_refused_and_changes_nothing(make_project, desk, key, change, cause):
    reviewer = desk(make_project(NOTE), "improve")
    item = reviewer.item("n1")
    reply = reviewer.decide(item, {key: WARFARIN | change})
    assert reply.status_code == 400
    assert cause in reply.json["error"]
    assert reviewer.item("n1") == item


@pytest.mark.parametrize(
    "fields",
    [
        {"subject": 2},
        {"subject": 10**30},
        {"subject": "1"},
        {"changes": [1]},
        {"task": "x"},
        {"reviewer": " "},
        {"done": 1},
    ],
)
def test_a_wrong_request_is_refused(make_project, desk, fields):
    assert desk(make_project(NOTE)).post("decide", **{"subject": 1, "changes": []} | fields).status_code == 400


def test_improve_puts_doubt_and_rarity_first_and_copies_and_the_sample_last(make_project, desk):
    plain = [f"Takes [digoxin|continue sure=0.99] {dose} mg." for dose in range(60)]
    unsure, rare = "On [digoxin|continue sure=0.4]?", "No [digoxin|stop why=access sure=0.99]."
    folder = make_project(*plain, *["Well."] * 9, *[unsure] * 4, *[rare] * 4, size=3)
    sampled = {item["note_id"] for item in desk(folder).items()}
    withheld = [item.get("withheld", False) for item in desk(folder, "improve").items(reveal=False)]
    assert withheld == [False] * 74 + [True] * 3
    items = desk(folder, "improve").items()
    assert {item["note_id"] for item in items[-3:]} == sampled
    texts = [item["text"] for item in items]
    assert texts[:2] == ["On digoxin?", "No digoxin."]
    assert texts[2].startswith("Takes")
    assert texts[66:74] == ["Well."] * 8
