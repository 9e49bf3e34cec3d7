"""Make a project from notes and the model's mentions, or check that it was made from these very notes."""

import hashlib
import json
import shutil
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from importlib.resources import files
from operator import attrgetter
from pathlib import Path

from medtrail import __version__
from medtrail.errors import MedtrailError
from medtrail.reading.labelled.review_project import DATABASE
from medtrail.records import Mention, Note
from medtrail.review.priority import add_improve_queue
from medtrail.review.project import STORED_COLUMNS, Project, make_private, now
from medtrail.review.samples import note_stratum
from medtrail.writing.files import staged

_stored = attrgetter(*STORED_COLUMNS)
_ADD_MENTION = f"INSERT INTO mentions VALUES (?{', ?' * len(STORED_COLUMNS)})"
_UNFINISHED = ".medtrail-*"


def create_project(folder: Path, model: str, results: Iterable[tuple[Note, list[Mention]]]) -> None:
    """Store notes with their mentions in a new or empty folder, whole or not at all."""
    is_new = not folder.exists()
    _claim(folder)
    try:
        with staged(folder / DATABASE) as path:
            path.touch(0o600)
            with closing(sqlite3.connect(path)) as database, database:
                database.executescript(files(__package__).joinpath("schema.sql").read_text("utf-8"))
                _fill(Project(database), model, results)
    except sqlite3.Error as error:
        raise MedtrailError(f"{folder}: cannot write the project: {error}") from None
    finally:
        if is_new and not any(folder.iterdir()):
            folder.rmdir()


def holds_just(project: Project, notes: Iterable[Note]) -> bool:
    """Tell whether a project's notes are these, in any order."""
    return sorted(map(_digest, notes)) == sorted(digest for (digest,) in project.run("SELECT digest FROM notes"))


def _claim(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise MedtrailError(f"{folder}: a project is a folder, and this is a file")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if any(not path.match(_UNFINISHED) for path in folder.iterdir()):
        raise MedtrailError(f"{folder}: this folder holds other files: give --project a new or empty folder")
    for leftover in folder.glob(_UNFINISHED):  # of a start that was killed
        shutil.rmtree(leftover)
    make_private(folder)


def _fill(project: Project, model: str, results: Iterable[tuple[Note, list[Mention]]]) -> None:
    number = 0
    for number, (note, mentions) in enumerate(results, 1):
        row = number, *_facts_of(note), note_stratum(mentions), _digest(note), note.text
        project.run("INSERT INTO notes VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        project.database.executemany(_ADD_MENTION, ((number, *_stored(mention)) for mention in mentions))
    if not number:
        raise MedtrailError("the input holds no readable notes to review")
    facts = {"model": model, "medtrail": __version__, "created": now(), "notes": str(number)}
    project.database.executemany("INSERT INTO facts VALUES (?, ?)", facts.items())
    add_improve_queue(project)


def _facts_of(note: Note) -> tuple[str, str, str]:
    return note.note_id, note.patient_id, str(note.note_date or "")


def _digest(note: Note) -> bytes:
    return hashlib.blake2b(json.dumps([*_facts_of(note), note.text]).encode(), digest_size=16).digest()
