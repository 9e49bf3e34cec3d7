"""`medtrail timeline` on the output of `extract`, and on notes."""

import gzip
import json
import subprocess
import sys
from dataclasses import replace

import pytest

from medtrail.examples import read_example
from medtrail.timeline import store
from medtrail.timeline.episodes import EPISODE_COLUMNS
from medtrail.writing.formats import QUOTING_COLUMNS
from medtrail.writing.record import RunRecord, save_record


@pytest.fixture
def mentions(story):
    return [
        *story("2024-01-10 start! Zestril", "2024-03-01 stop! why=adverse_event words=-cough", patient="007"),
        *story("2024-02-02 continue Lipitor", "2024-02-02 continue ginkgo", patient="7"),
    ]


@pytest.fixture
def timeline(command, rows_of, tmp_path):
    def episodes(*arguments, status=0):
        actual, messages = command("timeline", *arguments, "-o", tmp_path / "episodes.csv")
        assert actual == status, messages
        return rows_of(tmp_path / "episodes.csv") if status < 2 else messages

    return episodes


@pytest.mark.parametrize("extension", ["csv", "tsv", "jsonl", "parquet", "xlsx"])
@pytest.mark.parametrize("without", [(), QUOTING_COLUMNS], ids=["text", "no-text"])
def test_every_table_format(timeline, mention_file, mentions, extension, without):
    stopped, statin, herb = timeline(mention_file(mentions, f"mentions.{extension}", without))
    assert list(stopped) == list(EPISODE_COLUMNS)
    assert list(stopped.values()) == [
        *("007", "lisinopril", "29046", "2024-01-10", "2024-03-01", "discontinued", "adverse_event", "Adverse_Event"),
        *("" if without else "'-cough", "", "false", "007:2024-01-10;007:2024-03-01", "stated", "stated"),
    ]
    assert (statin["patient_id"], statin["drug"], herb["drug"]) == ("7", "atorvastatin", "ginkgo")


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: ("Export\n\n" + text.replace(",", ";").replace("false", "FALSE")).encode("utf-16"),
        lambda text: text.replace(",2024-01-10,", ",10 Jan 2024,").replace("patient_id", "Patient ID").encode(),
        lambda text: (
            text.replace(",Lipitor,", ",Lipitor®,").replace(",start,started", ",Start,started").encode("cp1252")
        ),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_a_table_that_was_saved_again(timeline, mention_file, mentions, resave):
    path = mention_file(mentions)
    expected = timeline(path)
    path.write_bytes(resave(path.read_text("utf-8-sig")))
    assert timeline(path) == expected


def test_a_patient_may_be_spread_over_files_and_folders(timeline, mention_file, mentions, tmp_path):
    (tmp_path / "parts").mkdir()
    first, second = mention_file(mentions[:1], "parts/a.jsonl"), mention_file(mentions[1:], "parts/b.parquet")
    assert timeline(second, first) == timeline(tmp_path / "parts") == timeline(mention_file(mentions))


def test_mentions_on_standard_input(timeline, mention_file, mentions, rows_of, tmp_path):
    path, output = mention_file(mentions), tmp_path / "piped.csv"
    subprocess.run(
        [sys.executable, "-m", "medtrail", "timeline", "-", "-o", output], input=path.read_bytes(), check=True
    )
    assert rows_of(output) == timeline(path)


def test_workers_and_small_batches_change_nothing(timeline, mention_file, story, monkeypatch):
    lines = [f"2024-01-{day:02} {event}" for day, event in enumerate(["start!", "stop", "continue", "restart"] * 3, 1)]
    path = mention_file([one for number in range(40) for one in story(*lines[: number % 13], patient=f"é{number}")])
    expected = timeline(path)
    monkeypatch.setattr(store, "WORTH_WORKERS", 0)
    monkeypatch.setattr(store, "_FETCHED", 5)
    assert len(expected) > 40
    assert timeline(path, "--workers", 2) == expected


def test_drug_narrows_the_rows(timeline, mention_file, mentions):
    assert [row["drug"] for row in timeline(mention_file(mentions), "--drug", "statins")] == ["atorvastatin"]


def test_a_bad_value_is_named_by_its_line(timeline, mention_file, mentions):
    mentions[1] = replace(mentions[1], event="paused")
    assert "mentions.csv, line 3: event must be one of" in timeline(mention_file(mentions), status=2)


def test_mentions_with_no_patient_or_date(timeline, mention_file, mentions, tmp_path):
    message = timeline(mention_file([replace(one, patient_id="") for one in mentions]), status=2)
    assert "has no patient" in message and "--patient-column" in message
    assert not (tmp_path / "episodes.csv").exists()
    mentions[-1] = replace(mentions[-1], note_date="")
    assert [row["drug"] for row in timeline(mention_file(mentions), status=1)] == ["lisinopril", "atorvastatin"]


def test_mentions_of_only_some_statuses_are_refused(timeline, mention_file, mentions):
    save_record(path := mention_file(mentions), RunRecord({}, {}, {"status": ["discontinued"]}, False), [])
    assert "extracted with --status" in timeline(path, status=2)


def test_the_input_is_never_overwritten(command, mention_file, mentions):
    status, message = command("timeline", path := mention_file(mentions), "-o", path)
    assert status == 2 and "would overwrite the input" in message


def test_notes_give_what_their_mentions_give(timeline, command, tmp_path):
    (notes := tmp_path / "notes.jsonl").write_bytes(read_example("notes.jsonl"))
    episodes = timeline(notes)
    assert command("extract", notes, "-o", tmp_path / "mentions.parquet")[0] == 0
    assert timeline(tmp_path / "mentions.parquet") == episodes
    (stopped,) = [row for row in episodes if row["drug"] == "semaglutide"]
    assert (stopped["start_date"], stopped["end_date"], stopped["end_basis"]) == (
        "2024-01-15",
        "2024-03-19",
        "relative",
    )


def test_notes_with_no_date(timeline, tmp_path):
    (notes := tmp_path / "notes.jsonl").write_text(json.dumps({"patient_id": "1", "text": "Takes digoxin."}))
    message = timeline(notes, status=2)
    assert "has no date" in message and "digoxin" not in message


def test_episodes_are_no_input(timeline, mention_file, mentions, tmp_path):
    timeline(mention_file(mentions))
    assert "holds episodes" in timeline((tmp_path / "episodes.csv").rename(tmp_path / "first.csv"), status=2)
