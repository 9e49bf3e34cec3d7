import json
import os
import signal
import subprocess
from itertools import count
from pathlib import Path

import psutil
import pytest

import medtrail
from medtrail.extraction import stream
from medtrail.records import Note

SCRIPT = """
import medtrail
from medtrail.extraction.stream import extract_notes
from medtrail.records import Note

print("started")  # with no __main__ guard
notes = [Note(f"Continue metformin. {mark}") for mark in ["PAUSE", "AWAIT", *[""] * 150, "SIGN"]]
print({mentions[0].drug for _, mentions in extract_notes(medtrail.load(), notes, 2)})
"""


@pytest.fixture(scope="module")
def extractor():
    return medtrail.load()


def busy_worker(process):
    """Return the id of a worker that has reached a note marked SIGN or HANG."""
    return next((pid for path in Path().glob("*.signed") if (pid := int(path.stem)) != process.pid), None)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_two_workers_give_the_rows_of_one_in_input_order(extract, start, write_notes):
    write_notes(200, {0: "PAUSE", 1: "AWAIT", 150: "SIGN"})
    extract("notes.jsonl", "-o", "one.jsonl", "--workers", "1")
    process = start("notes.jsonl", "-o", "two.jsonl", "--workers", "2", faults="PAUSE AWAIT SIGN")
    assert process.wait() == 0
    assert busy_worker(process)
    assert Path("two.jsonl").read_bytes() == Path("one.jsonl").read_bytes()
    ids = [json.loads(line)["note_id"] for line in Path("two.jsonl").read_text().splitlines()]
    assert ids == [f"n{number}" for number in range(200)]


def test_a_small_input_starts_no_process(extractor, monkeypatch):
    monkeypatch.setattr(stream, "Pool", None)
    assert len(list(stream.extract_notes(extractor, [Note("Takes digoxin.")], 8))) == 1


def test_reading_stays_a_little_ahead_and_stopping_early_ends_the_workers(extractor, monkeypatch):
    monkeypatch.setattr(stream, "ALONE_SECONDS", 0)
    before, numbers = psutil.Process().children(), count()
    results = stream.extract_notes(extractor, (Note("Nothing.", str(number)) for number in numbers), 2)
    assert [next(results)[0].note_id for _ in range(5000)] == list(map(str, range(5000)))
    assert next(numbers) < 7000
    assert psutil.Process().children() != before
    results.close()
    assert psutil.Process().children() == before


def test_a_script_needs_no_main_guard(start):
    Path("script.py").write_text(SCRIPT)
    process = start(program=["script.py"], faults="PAUSE AWAIT SIGN", stdout=subprocess.PIPE)
    assert process.communicate(timeout=120) == ("started\n{'metformin'}\n", "")
    assert busy_worker(process)


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_the_default_keeps_to_the_affinity():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        assert stream.usable_cores.__wrapped__() == 1
    finally:
        os.sched_setaffinity(0, cores)


def test_a_note_that_breaks_the_extractor_is_listed_without_its_text(start, write_notes):
    write_notes(5, {2: "RAISE"})
    process = start("notes.jsonl", "-o", "out.csv", faults="RAISE")
    assert process.wait() == 1
    listed = Path("out.csv.unreadable.csv").read_text()
    assert listed.splitlines()[1].startswith("n2,")
    assert "RAISE" not in listed + process.stderr.read()
    assert json.loads(Path("out.csv.run.json").read_text())["counts"] == {"notes": 4, "rows": 4, "unreadable": 1}


@pytest.mark.parametrize(
    ("victim", "blow", "status", "last_words"),
    [
        ("parent", signal.SIGKILL, -signal.SIGKILL, ""),
        ("parent", signal.SIGINT, 130, "interrupted"),
        ("worker", signal.SIGKILL, 2, "a worker process was killed by signal 9"),
    ],
)
def test_a_stopped_run_leaves_no_process_and_goes_on(
    extract, start, write_notes, wait_for, victim, blow, status, last_words
):
    write_notes(250, {0: "PAUSE", 1: "AWAIT", 150: "HANG"})
    process = start("notes.jsonl", "-o", "out.jsonl", "--workers", "2", faults="PAUSE AWAIT HANG")
    worker = wait_for(lambda: busy_worker(process))
    os.kill(process.pid if victim == "parent" else worker, blow)
    assert process.wait(10) == status
    wait_for(lambda: is_gone(worker))
    errors = process.stderr.read()
    assert last_words in errors.rstrip().rpartition("\n")[2]
    assert "Traceback" not in errors
    assert not Path("out.jsonl").exists()
    assert "resuming" in extract("notes.jsonl", "-o", "out.jsonl").err
    ids = [json.loads(line)["note_id"] for line in Path("out.jsonl").read_text().splitlines()]
    assert ids == [f"n{number}" for number in range(250)]
