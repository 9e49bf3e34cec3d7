"""The notes that have been wholly checked in a project of `medtrail review`."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path
from typing import Any

from medtrail.errors import MedtrailError
from medtrail.reading.labelled.checks import checked_label, checked_note
from medtrail.records import Label, LabelledNote, Note

DATABASE = "review.sqlite"
FORMAT_VERSION = 1
_LABEL_FIELDS = ("start", "end", "kind", "event", "reason", "reason_start", "reason_end")
_WAIT_SECONDS = 30
# A note that was both validated and improved has the labels that were decided last.
_CHECKED = """
SELECT note_id, patient_id, note_date, text, parts FROM notes JOIN (
    SELECT subject, parts, state, max(revision) FROM verdicts WHERE task IN ('validate', 'improve') GROUP BY subject
) ON subject = notes.id WHERE state != 'disputed' ORDER BY notes.id
"""


def is_review_project(path: Path) -> bool:
    """Tell whether a path is a project's folder."""
    return (path / DATABASE).is_file()


@contextmanager
def connect(folder: Path) -> Iterator[sqlite3.Connection]:
    """Open a project's database, and refuse a format that this version does not know."""
    path = folder / DATABASE
    try:
        # Not mode=ro: even a reader may have to roll back what a killed server left half written.
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", _WAIT_SECONDS, uri=True)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise MedtrailError(f"{path}: a newer medtrail made this project (format {version}): upgrade medtrail")
            if version != FORMAT_VERSION:
                raise MedtrailError(f"{path}: this is not a review project")
            yield database
    except sqlite3.Error as error:
        raise MedtrailError(f"{path}: {error}") from None


def read_project(folder: Path) -> Iterator[LabelledNote]:
    """Yield the finished notes, except those on which reviewers differ and which nobody has settled."""
    with connect(folder) as database:
        rows = database.execute(_CHECKED).fetchall()
    for note_id, patient_id, day, text, parts in rows:
        place = f"{folder}, note {note_id!r}"
        labels = [label_from(part, text, place) for part in json.loads(parts).values()]
        yield checked_note(Note(text, note_id, patient_id, date.fromisoformat(day) if day else None), labels, place)


def count_checked(database: sqlite3.Connection) -> int:
    """Count the notes that `read_project` yields."""
    return int(database.execute(f"SELECT count(*) FROM ({_CHECKED})").fetchone()[0])


def label_from(part: dict[str, Any], text: str, place: str) -> Label:
    """Return a stored mention as a label, or fail naming `place`."""
    return checked_label(text, place, *map(part.get, _LABEL_FIELDS))
