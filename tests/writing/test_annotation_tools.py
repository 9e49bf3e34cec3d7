"""brat and Label Studio: what is written must come back as the same labels."""

import json
from datetime import date
from xml.etree import ElementTree

import pytest

from medtrail.errors import MedtrailError
from medtrail.reading.labelled import read_labelled
from medtrail.records import Label, LabelledNote, Note
from medtrail.writing.brat import BratCollection, check_replaceable
from medtrail.writing.label_studio import LabelStudioTasks
from medtrail.writing.spans import label_of

NOTE = Note("😀 Stop fish\r\noil and Lasix for dry\ncough. Takes aspirin.", "007", "p/1", date(2024, 3, 1))
LABELS = (
    Label(7, 16, "supplement", "stop", "adverse_event", 31, 40),
    Label(21, 26, "drug", "stop", "adverse_event", 31, 40),
    Label(48, 55, "drug", "continue"),
)
ODD_IDS = ["../up", "/root", "a\\b", ".hidden", "_SUCCESS", "CON", "x" * 300, "x" * 301, "é", "same", "same", "=1"]
TOOLS = pytest.mark.parametrize(("tool", "name"), [(BratCollection(), "brat"), (LabelStudioTasks(), "tasks.json")])


@pytest.fixture
def result(mention):
    why = {"reason": "adverse_event", "reason_text": "dry\ncough"}
    return NOTE, [
        mention(NOTE, "fish\r\noil", kind="supplement", **why),
        mention(NOTE, "Lasix", **why),
        mention(NOTE, "aspirin", "continue"),
    ]


@TOOLS
def test_labels_and_the_facts_of_notes_come_back(tmp_path, save, result, tool, name):
    quiet = Note("No drugs here.", "2")
    path = save(tool, tmp_path / name, result, (quiet, []))
    assert read_labelled(path) == [LabelledNote(NOTE, LABELS), LabelledNote(quiet, ())]


@TOOLS
def test_any_id_comes_back(tmp_path, save, tool, name):
    path = save(tool, tmp_path / name, *[(Note("Nothing.", note_id), []) for note_id in ODD_IDS])
    assert sorted(labelled.note.note_id for labelled in read_labelled(path)) == sorted(ODD_IDS)


def test_ids_become_safe_file_names(tmp_path, save):
    folder = save(BratCollection(), tmp_path / "brat", *[(Note("Nothing.", note_id), []) for note_id in ODD_IDS])
    files = list(tmp_path.rglob("*.txt"))
    assert len(files) == len(ODD_IDS)
    assert all(file.parent == folder and file.name.isascii() and file.name[0] not in "._" for file in files)


def test_brat_s_lines(tmp_path, save, result):
    lines = (save(BratCollection(), tmp_path / "brat", result) / "007.ann").read_text().splitlines()
    assert lines[:5] == [
        "T1\tsupplement 7 11;13 16\tfish oil",
        "A1\tEvent T1 stop",
        "A2\tReason T1 adverse_event",
        "T2\tReasonText 31 34;35 40\tdry cough",
        "R1\tBecause Arg1:T1 Arg2:T2",
    ]


def test_a_collection_that_someone_has_edited_is_not_replaced(tmp_path, save, result):
    folder = save(BratCollection(), tmp_path / "brat", result)
    check_replaceable(folder)
    (folder / "007.ann").write_text("")
    with pytest.raises(MedtrailError, match="edits"):
        check_replaceable(folder)


def test_the_configuration_offers_every_value_in_the_tasks(tmp_path, save, result):
    (task,) = json.loads(save(LabelStudioTasks(), tmp_path / "tasks.json", result).read_text())
    view = ElementTree.parse(tmp_path / "tasks.json.config.xml").getroot()
    offered = {(control.get("name"), option.get("value")) for control in view for option in control}
    items = [item for item in task["predictions"][0]["result"] if item["type"] != "relation"]
    assert {(item["from_name"], *item["value"][item["type"]]) for item in items} < offered


def test_no_notes_are_an_empty_list_of_tasks(tmp_path, save):
    assert json.loads(save(LabelStudioTasks(), tmp_path / "tasks.json").read_text()) == []


def test_a_reason_s_words_are_sought_in_the_mention_s_own_sentence_first(mention):
    note = Note("Has a rash. Lasix, given after a crash, was stopped for a rash.")
    row = mention(note, "Lasix", reason_text="rash", sentence=note.text[12:])
    assert label_of(note, row).reason_start == note.text.rindex("rash")
