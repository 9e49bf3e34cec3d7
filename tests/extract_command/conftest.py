"""Ways to run `medtrail extract` in an empty folder: in this process, or in one that can be killed."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from medtrail.cli.main import main

SENTENCES = ["Lisinopril was stopped for cough.", "Continue metformin 500 mg daily.", "Started atorvastatin today."]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write_notes():
    """Write notes with one mention each. `marks` adds words to the notes of some numbers."""

    def write(count, marks=None, name="notes.jsonl"):
        with Path(name).open("w") as file:
            for number in range(count):
                text = f"{SENTENCES[number % 3]} {(marks or {}).get(number, '')}"
                facts = {
                    "note_id": f"n{number}",
                    "patient_id": f"{number % 2:03}",
                    "note_date": f"{2000 + number % 20}-01-02",
                }
                print(json.dumps({**facts, "text": text}), file=file)

    return write


@pytest.fixture
def extract(capsys):
    def run(*arguments):
        status = main(["extract", *arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


@pytest.fixture
def start():
    """Start the command, with the faults of faults/sitecustomize.py that are named."""
    processes = []

    def run(*arguments, program=("-m", "medtrail", "extract"), faults="", **options):
        path = os.pathsep.join([str(Path(__file__).parent / "faults"), *sys.path])
        command = [sys.executable, *program, *arguments]
        environment = {**os.environ, "PYTHONPATH": path, "FAULTS": faults}
        processes.append(subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True, **options))
        return processes[-1]

    yield run
    for process in processes:
        with process:
            process.kill()


@pytest.fixture
def wait_for():
    def wait(condition):
        deadline = time.monotonic() + 60
        while not (result := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return result

    return wait
