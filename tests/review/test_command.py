"""`medtrail review`: making, reopening and exporting projects."""

import json
import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from medtrail.cli.main import main
from medtrail.reading.labelled import read_labelled

NOTES = "note_id,patient_id,note_date,text\nn1,007,2024-03-01,Lisinopril was stopped for cough.\nn2,008,2024-03-02,\n"


@pytest.fixture(autouse=True)
def _in_a_folder_with_notes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notes.csv").write_text(NOTES)


def test_from_notes_to_labels_that_other_commands_take(review, desk, capsys):
    assert review("notes.csv", "--project", "new/project") == (0, "")
    reviewer = desk(Path("new/project"), "improve")
    for item in reviewer.items():
        reviewer.decide(item, {key: part | {"checked": True} for key, part in item["parts"].items()}, done=True)
    assert review("notes.csv", "--project", "new/project") == review("--project", "new/project") == (0, "")
    assert review("--project", "new/project", "--export", "labels.jsonl")[0] == 0

    first, second = map(json.loads, Path("labels.jsonl").read_text().splitlines())
    assert first.items() >= {"note_id": "n1", "patient_id": "007", "note_date": "2024-03-01"}.items()
    assert first["mentions"][0].items() >= {"start": 0, "end": 10, "kind": "drug", "event": "stop"}.items()
    assert second["mentions"] == []
    assert read_labelled("labels.jsonl") == read_labelled("new/project")
    assert main(["evaluate", "new/project", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["discontinued"] == 1


def test_a_project_may_lie_in_its_input_folder(review):
    assert review(".", "--project", "project", "--model", "rules") == (0, "")
    assert review(".", "--project", "project") == (0, "")


def test_an_unreadable_note_is_reported(review):
    Path("notes.jsonl").write_text('{"text": "Takes digoxin."}\n{"text": ["x"]}\n')
    status, error = review("notes.jsonl", "--project", "project", "--model", "rules")
    assert (status, "could not read 1 note" in error) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--project new", "no review project is here"),
        ("--project new --export out.jsonl", "no review project is here"),
        ("missing.csv --project new", "no such file"),
        ("empty.csv --project new --model rules", "no readable notes"),
        ("notes.csv --project notes.csv --model rules", "this is a file"),
        ("notes.csv --project . --model rules", "holds other files"),
        ("notes.csv --project project", "holds other notes"),
        ("--project project --model rules", "holds the answers of by hand 1"),
        ("--project project --sample 1", "at least 2"),
        ("--project project --drug warfarin", "found it in no note"),
        ("--project unplaced --drug digoxin", "both a patient and a date"),
        ("--project project --export out.csv", "must end in .jsonl"),
        ("--project project --export out.jsonl", "no finished note"),
        ("--project project --report out.html", "nothing to report"),
    ],
)
def test_refusals(make_project, review, arguments, cause):
    make_project("p1 2024-01-01: Takes [digoxin|continue].", "Well.")
    make_project("Takes [digoxin|continue].", name="unplaced")
    Path("empty.csv").write_text("note_id,text\n")
    status, error = review(*arguments.split())
    assert (status, len(error.splitlines())) == (2, 1)
    assert cause in error
    assert not Path("new").exists()


def test_a_port_in_use_is_refused_before_any_work(review):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, error = review("notes.csv", "--project", "new", "--port", taken.getsockname()[1])
    assert (status, "it is in use" in error, Path("new").exists()) == (2, True, False)


def test_a_sample_can_grow_but_never_drops_labels(make_project, desk, review):
    folder = make_project(*(f"Note {number}." for number in range(200)), size=10, seed=3)
    reviewer = desk(folder)
    for item in reviewer.items():
        reviewer.label(item)
    assert "would drop" in review("--project", folder, "--seed", 4)[1]
    assert review("--project", folder, "--sample", 20) == review("--project", folder) == (0, "")
    assert [item["done"] for item in reviewer.items()] == [True] * 10 + [False] * 10


@pytest.fixture
def stored():
    """A project as format 1 wrote it. This dump must never be made again: a new format gets a new one."""
    Path("old").mkdir()
    with closing(sqlite3.connect("old/review.sqlite")) as database:
        database.executescript(Path(__file__).with_name("project-format-1.sql").read_text("utf-8"))
    return Path("old")


def test_a_stored_project_of_format_1_opens(stored, desk, review):
    assert review("--project", stored) == (0, "")
    events = {one.note.note_id: [label.event for label in one.labels] for one in read_labelled(stored)}
    assert events == {"n1": ["continue"], "n2": ["hold"], "n3": []}
    assert desk(stored, "episodes-1").item("p1")["parts"]["1"]["end_date"] == "2024-03-01"
    desk(stored, reviewer="B").label(desk(stored, reviewer="B").item("n3"))
    for name in ("report.html", "report.csv"):
        assert review("--project", stored, "--report", name)[0] == 0
        assert "Agreement of A and B" in Path(name).read_text()


def test_a_newer_or_damaged_project_is_refused(stored, review):
    with closing(sqlite3.connect(stored / "review.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    assert "upgrade medtrail" in review("--project", stored)[1]
    (stored / "review.sqlite").write_text("something else, and long enough to be taken for a header" * 3)
    assert review("--project", stored) == (2, "medtrail: error: old/review.sqlite: file is not a database\n")
