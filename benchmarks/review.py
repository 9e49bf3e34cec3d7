"""Time `medtrail review` on made-up short notes: python benchmarks/review.py FOLDER [--notes N] [--model NAME]

FOLDER gets the notes and the project, and must be new.
"""

import argparse
import json
import random
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import SplitResult, urlsplit

import psutil

_DRUGS = ("warfarin", "lisinopril", "metformin", "atorvastatin", "sertraline", "fish oil", "digoxin", "Lasix")
_SENTENCES = ("Takes {} daily.", "Continue {}.", "Started {}.", "Stopped {} for nausea.", "Denies {}.", "Feels well.")
_NOTES_A_PATIENT = 10
_ITEMS = 50


def write_notes(path: Path, count: int) -> None:
    """Write notes of two sentences."""
    chance = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            text = " ".join(chance.choice(_SENTENCES).format(chance.choice(_DRUGS)) for _ in range(2))
            patient, visit = divmod(number, _NOTES_A_PATIENT)
            note = {"note_id": f"n{number}", "patient_id": f"p{patient}", "note_date": f"2024-{visit + 1:02}-15"}
            print(json.dumps({**note, "text": f"Visit {number}. {text}"}), file=file)


@contextmanager
def started(title: str, *arguments: Any) -> Iterator[SplitResult]:
    """Start the command in one process, print what it took until it gave its address, and yield that."""
    command = [sys.executable, "-m", "medtrail", "review", "--workers", "1", *arguments]
    began = time.perf_counter()
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            address = urlsplit(server.stdout.readline().strip())
            wall, cpu, memory = time.perf_counter() - began, sum(server.cpu_times()[:2]), server.memory_info().rss
            print(f"{title}: {wall:.1f} s, {cpu:.1f} s of CPU, then {memory / 1e6:.0f} MB")
            yield address
        finally:
            server.terminate()


def time_requests(address: SplitResult) -> None:
    """Finish some items of each task as the page would, and print how long the answers took."""
    connection, seconds = HTTPConnection(address.netloc), defaultdict(list)

    def ask(path: str, body: dict[str, Any] | None = None) -> bytes:
        began, headers = time.perf_counter(), {"Content-Type": "application/json"}
        connection.request("POST" if body else "GET", f"/{path}?{address.query}", body and json.dumps(body), headers)
        reply = connection.getresponse()
        content = reply.read()
        if reply.status != 200:
            sys.exit(f"{path} failed")
        seconds[path].append(time.perf_counter() - began)
        return content

    for task in ("improve", "validate", "episodes-1"):
        queue = {"task": task, "reviewer": "benchmark"}
        for _ in range(_ITEMS):
            item = json.loads(ask("api/open", {**queue, "move": "open", "position": 0}))["item"]
            changes = [
                {"key": key, "before": old, "after": old | {"checked": True}} for key, old in item["parts"].items()
            ]
            ask("api/decide", {**queue, "subject": item["subject"], "changes": changes, "done": True})
        ask("api/overview", queue)
    ask("report.html")
    for path, times in seconds.items():
        print(f"{path}: median {1000 * median(times):.0f} ms, longest {1000 * max(times):.0f} ms")


def main() -> None:
    """Print the times of making, reopening and using a project."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--notes", type=int, default=100_000)
    parser.add_argument("--model", default="default")
    options = parser.parse_args()
    options.folder.mkdir()
    notes, project = options.folder / "notes.jsonl", options.folder / "project"
    write_notes(notes, options.notes)
    with started("make", notes, "--project", project, "--model", options.model):
        print(f"the project takes {(project / 'review.sqlite').stat().st_size / 1e6:.0f} MB")
    with started("add --drug", "--project", project, "--drug", "warfarin"):
        pass
    with started("reopen", "--project", project) as address:
        time_requests(address)


if __name__ == "__main__":
    main()
