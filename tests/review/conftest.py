"""Projects whose model's answers are written out by hand, and ways to use them as the page does."""

import re
import subprocess
import sys
from datetime import date
from types import SimpleNamespace

import pytest

from medtrail.cli.main import main
from medtrail.labels import CATEGORY_OF, STATUS_OF
from medtrail.records import MENTION_COLUMNS, Mention, Note
from medtrail.review.app import create_app
from medtrail.review.creation import create_project
from medtrail.review.project import open_project
from medtrail.review.samples import sample_notes

_MARK = re.compile(r"\[(.+?)\|(.+?)\]")


def _predicted(number, marked):
    """Read `PATIENT DATE: text with [NAME|EVENT why=REASON words=WORDS sure=0.6]`. The first part is optional."""
    patient, day, marked = re.fullmatch(r"(?s)(?:(\w+) ([\d-]{10}): )?(.*)", marked).groups("")
    text = _MARK.sub(r"\1", marked)
    note, mentions = Note(text, f"n{number}", patient, date.fromisoformat(day) if day else None), []
    for mark in _MARK.finditer(marked):
        event, *rest = mark[2].split()
        values = dict(word.split("=") for word in rest)
        start = len(_MARK.sub(r"\1", marked[: mark.start()]))
        reason = values.get("why", "unknown" if STATUS_OF[event] == "discontinued" else "")
        row = dict.fromkeys(MENTION_COLUMNS, "") | {"start": start, "end": start + len(mark[1]), "text": mark[1]}
        row |= {"kind": "drug", "drug": mark[1].lower(), "event": event, "status": STATUS_OF[event], "planned": False}
        row |= {
            "reason": reason,
            "reason_category": CATEGORY_OF.get(reason, ""),
            "reason_text": values.get("words", ""),
        }
        mentions.append(Mention(**row | {"confidence": float(values.get("sure", 0.9)), "sentence": text}))
    return note, mentions


@pytest.fixture
def make_project(tmp_path):
    """Make a project from marked-up notes, whose ids are n1, n2... Options are those of its sample of notes."""

    def make(*marked, name="project", **sample):
        create_project(tmp_path / name, "by hand 1", [_predicted(*one) for one in enumerate(marked, 1)])
        with open_project(tmp_path / name, write=True) as project:
            sample_notes(project, **sample)
        return tmp_path / name

    return make


class Desk:
    """One reviewer's requests in one task."""

    def __init__(self, folder, task="validate", reviewer="A", settling=False):
        self.client = create_app(folder, "secret").test_client()
        self.client.environ_base["HTTP_X_MEDTRAIL_TOKEN"] = "secret"
        self.queue = {"task": task, "reviewer": reviewer, "settling": settling}

    def post(self, name, **fields):
        return self.client.post(f"/api/{name}", json=self.queue | fields)

    def items(self, reveal=True):
        found, position = [], 0
        while item := self.post("open", position=position, move="after", reveal=reveal).json["item"]:
            found.append(item)
            position = item["position"]
        return found

    def item(self, name):
        return next(item for item in self.items() if item.get("note_id", item["patient_id"]) == name)

    def decide(self, item, parts, done=None):
        changes = [{"key": key, "before": item["parts"].get(key), "after": part} for key, part in parts.items()]
        return self.post("decide", subject=item["subject"], changes=changes, done=done)

    def label(self, item, *labels):
        """Finish a note with just these labels, each `NAME EVENT [REASON]`."""
        parts = dict.fromkeys(item["parts"])
        for name, event, *reason in map(str.split, labels):
            start, end = item["text"].index(name), item["text"].index(name) + len(name)
            parts[f"{start}:{end}"] = {
                "start": start,
                "end": end,
                "event": event,
                "reason": "".join(reason),
                "checked": True,
            }
        assert self.decide(item, parts, done=True).status_code == 200


@pytest.fixture
def desk():
    return Desk


@pytest.fixture
def review(capsys, monkeypatch):
    """Run the command up to where it would serve the page, and return its exit status and standard error."""
    monkeypatch.setattr("medtrail.review.server.serve", lambda *arguments: None)
    return lambda *arguments: (main(["review", *map(str, arguments)]), capsys.readouterr().err)


@pytest.fixture
def serve():
    """Start the real server, and return its process and the address that it prints."""
    processes = []

    def start(folder, *arguments):
        command = [sys.executable, "-m", "medtrail", "review", "--project", folder, *arguments]
        processes.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True))
        return SimpleNamespace(process=processes[-1], address=processes[-1].stdout.readline().strip())

    yield start
    for process in processes:
        with process:
            process.kill()
