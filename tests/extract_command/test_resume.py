import json
import resource
import shutil
import signal
import stat
from pathlib import Path

import pytest

from medtrail.model.folder import MANIFEST, SHIPPED
from medtrail.reading.tables import read_table

OUTPUTS = [
    *("a.jsonl", "a.csv", "a.parquet", "a.xlsx"),
    *("a.csv --format omop", "a.ndjson --format fhir", "a --format brat", "a.json --format label-studio"),
]
PARTIAL = Path("out.csv.medtrail-partial")


def contents(folder):
    """Return all that a run wrote, less the times of day."""
    files = {}
    for path in filter(Path.is_file, Path(folder).rglob("*")):
        if path.name.endswith(".run.json"):
            content = json.loads(path.read_text())["counts"]
        elif path.name in ("a.csv", "a.xlsx"):
            content = [
                {k: v for k, v in row.values.items() if not k.startswith("nlp_date")} for row in read_table(path)
            ]
        else:
            content = path.read_bytes()
        files[path.relative_to(folder)] = content
    return files


@pytest.fixture
def kill(start, write_notes):
    """Run until note 10 is saved, and die at note 20."""
    write_notes(30, {5: "RAISE", 10: "PAUSE", 20: "KILL"})

    def run(*arguments, faults=""):
        assert start(*arguments, "--workers", "1", faults=f"PAUSE KILL {faults}").wait() == -signal.SIGKILL

    return run


@pytest.mark.parametrize("output", OUTPUTS)
def test_a_killed_run_ends_as_an_unbroken_one(extract, kill, output):
    name, *options = output.split()
    for folder in ("whole", "broken"):
        Path(folder).mkdir()
    extract("notes.jsonl", "-o", f"whole/{name}", *options)
    kill("notes.jsonl", "-o", f"broken/{name}", *options)
    assert [path.name for path in Path("broken").iterdir()] == [f"{name}.medtrail-partial"]
    result = extract("notes.jsonl", "-o", f"broken/{name}", *options)
    assert result.status == 0
    assert "the 11 notes that are done" in result.err
    assert contents("broken") == contents("whole")


def test_saved_work_is_private_and_is_not_done_again(extract, kill):
    kill("notes.jsonl", "-o", "out.csv", faults="RAISE")
    assert {stat.S_IMODE(path.stat().st_mode) for path in [PARTIAL, *PARTIAL.iterdir()]} == {0o700, 0o600}
    assert extract("notes.jsonl", "-o", "out.csv").status == 1  # note 5 would not fail now
    assert [row.get("note_id") for row in read_table(Path("out.csv.unreadable.csv"))] == ["n5"]


def test_other_inputs_options_vocabularies_and_models_are_refused(extract, kill, write_notes):
    kill("notes.jsonl", "-o", "out.csv")
    write_notes(30, name="other.jsonl")
    Path("terms.csv").write_text("name,kind\nVomistop,drug\n")
    shutil.copytree(SHIPPED, "same-name")
    Path("same-name", MANIFEST).write_text(json.dumps(json.loads((SHIPPED / MANIFEST).read_text()) | {"more": 1}))
    Path("notes.jsonl").write_text(Path("notes.jsonl").read_text().replace("500 mg", "850 mg"))
    for arguments, difference in [
        ("other.jsonl", "inputs"),
        ("notes.jsonl --date-order dmy", "inputs"),
        ("notes.jsonl --no-text", "options"),
        ("notes.jsonl --status started", "options"),
        ("notes.jsonl --vocabulary terms.csv", "vocabulary"),
        ("notes.jsonl --model same-name", "model"),
        ("notes.jsonl", "other notes"),
    ]:
        result = extract(*arguments.split(), "-o", "out.csv")
        assert result.status == 2
        assert difference in result.err
        assert "--restart" in result.err
        assert PARTIAL.exists()
    assert extract("notes.jsonl", "-o", "out.csv", "--restart").status == 0
    assert "500 mg" not in Path("out.csv").read_text()
    assert not PARTIAL.exists()


@pytest.mark.parametrize("correction", ["notes.jsonl late.jsonl", "late.jsonl", "notes.jsonl --no-text"])
def test_a_failure_on_bad_input_does_not_block_the_corrected_run(extract, start, write_notes, correction):
    write_notes(30, {10: "PAUSE"})
    Path("late.jsonl").write_text('{"wrong": "Takes digoxin."}\n')
    assert start("notes.jsonl", "late.jsonl", "-o", "out.csv", "--workers", "1", faults="PAUSE").wait() == 2
    assert PARTIAL.exists()
    Path("late.jsonl").write_text('{"text": "Takes digoxin."}\n')
    assert extract(*correction.split(), "-o", "out.csv").status == 0
    extract(*correction.split(), "-o", "fresh.csv")
    assert Path("out.csv").read_bytes() == Path("fresh.csv").read_bytes()


@pytest.mark.parametrize("limit", [14_000, 100_000], ids=["while extracting", "while making the output"])
def test_a_run_goes_on_after_the_disk_was_full(extract, start, write_notes, limit):
    write_notes(400, {10: "PAUSE"})
    arguments = ["notes.jsonl", "-o", "out.jsonl", "--workers", "1"]
    process = start(
        *arguments, faults="PAUSE", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    assert process.wait() == 2
    assert "out.jsonl: cannot write the output" in process.stderr.read().splitlines()[-1]
    assert not Path("out.jsonl").exists()
    assert "resuming" in extract(*arguments).err
    assert [row.get("note_id") for row in read_table(Path("out.jsonl"))] == [f"n{number}" for number in range(400)]


def test_a_second_run_on_one_output_is_refused(extract, start, write_notes, wait_for):
    write_notes(3, {1: "HANG"})
    start("notes.jsonl", "-o", "out.csv", faults="HANG")
    wait_for(lambda: list(Path().glob("*.signed")))
    result = extract("notes.jsonl", "-o", "out.csv", "--restart")
    assert result.status == 2
    assert "another run is writing" in result.err
    assert PARTIAL.exists()


def test_damaged_work_is_named(extract):
    PARTIAL.mkdir()
    (PARTIAL / "work.sqlite").write_text("not a database" * 100)
    assert "delete it to start afresh" in extract("--text", "Takes digoxin.", "-o", "out.csv").err


def test_a_run_too_large_for_a_sheet_stops_early_and_keeps_nothing(extract, write_notes, monkeypatch):
    monkeypatch.setattr("medtrail.writing.workbook.ROW_LIMIT", 2)
    write_notes(5)
    assert "write .parquet" in extract("notes.jsonl", "-o", "out.xlsx").err
    assert [path.name for path in Path().iterdir()] == ["notes.jsonl"]
