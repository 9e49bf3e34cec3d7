"""One reviewer's way through a task: which item comes next, and what has been said of it."""

import json
from dataclasses import dataclass
from typing import Any

from medtrail.errors import MedtrailError
from medtrail.review.note_form import NoteForm
from medtrail.review.patient_form import PatientForm
from medtrail.review.priority import SAMPLED
from medtrail.review.project import IMPROVE, Parts, Project

SHARED = ""  # the owner of an answer that all reviewers work on together
_LONGEST_NAME = 60


@dataclass(frozen=True, slots=True)
class Answer:
    """Someone's mentions or episodes for one item, and whether they have finished it."""

    parts: Parts
    done: bool = False


class Queue:
    """A task as one reviewer sees it. When `settling`, it holds just the items on which reviewers differed."""

    def __init__(self, project: Project, task: str, reviewer: str, settling: bool = False) -> None:
        self.project, self.task, self.settling = project, task, settling
        self.design = project.designs().get(task)
        if not self.design and (task != IMPROVE or settling):
            raise MedtrailError("the project has no such task")
        self.reviewer = _known_name(project, tidy_name(reviewer))
        self.owner = SHARED if settling or task == IMPROVE else self.reviewer
        self._items = "items"
        if settling:
            self._items = (
                "(SELECT * FROM items JOIN verdicts USING (task, subject) WHERE state IN ('disputed', 'settled'))"
            )

    def progress(self) -> dict[str, int]:
        """Count the items, and those that are finished."""
        total = self.project.value(f"SELECT count(*) FROM {self._items} WHERE task = ?", self.task)
        query = f"SELECT count(*) FROM answers CROSS JOIN {self._items} USING (task, subject)"
        done = self.project.value(f"{query} WHERE task = ? AND owner = ? AND done", self.task, self.owner)
        return {"done": done, "total": total}

    def find(self, position: int, move: str) -> int | None:
        """Return the subject `at`, `before` or `after` a position, or the next one that is `open`."""
        if move == "open":
            unfinished = "subject NOT IN (SELECT subject FROM answers WHERE task = :task AND owner = :owner AND done)"
            return self._first(f"position > :position AND {unfinished}", position) or self._first(unfinished, position)
        if move == "before":
            return self._first("position < :position", position, "DESC")
        return self._first("position > :position" if move == "after" else "position = :position", position)

    def form(self, subject: int) -> NoteForm | PatientForm:
        """Return an item's form."""
        if not self._item(subject):
            raise MedtrailError("this item is no longer in the queue: go back to the list of tasks")
        if self.design and self.design.drugs:
            return PatientForm(self.project, subject, self.design)
        return NoteForm(self.project, subject, self.design)

    def answer(self, subject: int) -> Answer:
        """Return the answer so far."""
        query = "SELECT parts, done FROM answers WHERE task = ? AND subject = ? AND owner = ?"
        if row := self.project.run(query, (self.task, subject, self.owner)).fetchone():
            return Answer(json.loads(row["parts"]), bool(row["done"]))
        form = self.form(subject)
        return Answer(form.merged(list(self.finished(subject).values())) if self.settling else form.blank())

    def finished(self, subject: int) -> dict[str, Parts]:
        """Return each reviewer's own finished answer, oldest first."""
        query = "SELECT owner, parts FROM answers WHERE task = ? AND subject = ? AND done AND owner != ? ORDER BY rowid"
        return {owner: json.loads(parts) for owner, parts in self.project.run(query, (self.task, subject, SHARED))}

    def show(self, subject: int, reveal: bool = False) -> dict[str, Any]:
        """Return an item for the page. Improve holds back a sample's note until the reviewer asks to `reveal` it."""
        item = self._item(subject)
        place = {"subject": subject, "position": item["position"]}
        if self.task == IMPROVE and not self._note_sight(subject, reveal or item["stratum"] != SAMPLED):
            return {**place, "withheld": True}
        answer = self.answer(subject)
        others = self.finished(subject) if self.settling else {}
        return {
            **place,
            **self.form(subject).content(),
            "parts": answer.parts,
            "done": answer.done,
            "others": [{"reviewer": reviewer, "parts": parts} for reviewer, parts in others.items()],
        }

    def _note_sight(self, note: int, allowed: bool) -> bool:
        """Record that the reviewer sees the model's answer, if that is allowed. Tell whether they ever have."""
        if allowed:
            query = "INSERT OR IGNORE INTO reveals SELECT ?, ?, coalesce(max(id), 0) FROM decisions"
            self.project.run(query, (note, self.reviewer))
        return bool(self.project.value("SELECT 1 FROM reveals WHERE note = ? AND reviewer = ?", note, self.reviewer))

    def _item(self, subject: int) -> Any:
        query = f"SELECT position, stratum FROM {self._items} WHERE task = ? AND subject = ?"
        return self.project.run(query, (self.task, subject)).fetchone()

    def _first(self, condition: str, position: int, order: str = "") -> int | None:
        query = (
            f"SELECT subject FROM {self._items} WHERE task = :task AND {condition} ORDER BY position {order} LIMIT 1"
        )
        row = self.project.run(query, {"task": self.task, "owner": self.owner, "position": position}).fetchone()
        return row[0] if row else None


def reviewers(project: Project) -> list[str]:
    """Return the names of all who have worked on the project."""
    query = "SELECT owner FROM answers WHERE owner != ? UNION SELECT reviewer FROM reveals"
    return [name for (name,) in project.run(query, (SHARED,))]


def tidy_name(typed: str) -> str:
    """Return a reviewer's name without stray spaces, or fail if it cannot be one."""
    name = " ".join(typed.split())
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise MedtrailError(f"give your name, in at most {_LONGEST_NAME} characters")
    return name


def _known_name(project: Project, name: str) -> str:
    """Ignore letter case, lest the report measure one person's agreement with themselves."""
    return next((known for known in reviewers(project) if known.casefold() == name.casefold()), name)
