"""A project's notes, the model's mentions in them, and its samples."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from medtrail.errors import MedtrailError
from medtrail.reading.labelled.review_project import DATABASE, connect
from medtrail.records import MENTION_COLUMNS, Mention, Note

IMPROVE, VALIDATE = "improve", "validate"
STORED_COLUMNS = tuple(name for name in MENTION_COLUMNS if name not in ("note_id", "patient_id", "note_date", "model"))

Part = dict[str, Any]  # one mention or one episode, as the page sends it
Parts = dict[str, Part]


@dataclass(frozen=True, slots=True)
class Design:
    """How a sample was drawn. One with `drugs` is of patients, and any other of notes."""

    size: int
    seed: int
    marks_names: bool = False
    drugs: list[str] = field(default_factory=list)  # as the user named them
    ingredients: list[str] = field(default_factory=list)  # the values of `drug` that they stand for, commonest first
    strata: dict[str, int] = field(default_factory=dict)  # how many notes or patients each holds in all

    @property
    def unit(self) -> str:
        """What is sampled."""
        return "patient" if self.drugs else "note"


class Project:
    """An open project."""

    def __init__(self, database: sqlite3.Connection) -> None:
        database.row_factory = sqlite3.Row
        self.database = database
        self.run = database.execute

    def value(self, query: str, *parameters: Any) -> Any:
        """Return the first cell of a query's result, or None."""
        row = self.run(query, parameters).fetchone()
        return row[0] if row else None

    @cached_property
    def facts(self) -> dict[str, str]:
        """The `model`, the `medtrail` version, when it was `created`, and the number of `notes`."""
        return dict(self.run("SELECT name, value FROM facts").fetchall())

    def designs(self) -> dict[str, Design]:
        """Return each sample's design by its task, oldest first."""
        rows = self.run("SELECT task, design FROM samples ORDER BY rowid")
        return {task: Design(**json.loads(design)) for task, design in rows}

    def note(self, number: int) -> Note:
        """Return a note by its row."""
        query = "SELECT text, note_id, patient_id, note_date FROM notes WHERE id = ?"
        text, note_id, patient_id, day = self.run(query, (number,)).fetchone()
        return Note(text, note_id, patient_id, date.fromisoformat(day) if day else None)

    def mentions(self, number: int) -> list[Mention]:
        """Return what the model found in a note."""
        query = (
            "SELECT mentions.*, note_id, patient_id, note_date FROM mentions JOIN notes ON notes.id = note"
            " WHERE note = ? ORDER BY mentions.rowid"
        )
        return [
            Mention(**{name: row[name] for name in MENTION_COLUMNS if name != "model"}, model=self.facts["model"])
            for row in self.run(query, (number,))
        ]

    def notes_of_patient(self, subject: int) -> list[int]:
        """Return the rows of a patient's dated notes, oldest first."""
        query = (
            "SELECT id FROM notes WHERE patient_id = (SELECT patient_id FROM notes WHERE id = ?) AND note_date != ''"
            " ORDER BY note_date, id"
        )
        return [number for (number,) in self.run(query, (subject,))]


@contextmanager
def open_project(folder: Path, *, write: bool = False) -> Iterator[Project]:
    """Yield a project inside one transaction, which is on the disk when the block ends."""
    with connect(folder) as database, database:
        database.execute("PRAGMA synchronous = EXTRA")
        database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        yield Project(database)


def make_private(folder: Path) -> None:
    """Close a project to all but its owner. SQLite gives its journal the database's permissions."""
    for path, mode in ((folder, 0o700), (folder / DATABASE, 0o600)):
        if path.exists() and path.stat().st_mode & 0o077:
            try:
                path.chmod(mode)
            except PermissionError:
                raise MedtrailError(f"{path}: others can read this, and only its owner can change that") from None


def now() -> str:
    """Return the time as it is stored."""
    return datetime.now(UTC).isoformat(timespec="seconds")
