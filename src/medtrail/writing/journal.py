"""Keep an unfinished run's work on disk, so that the same command can go on with it.

The work is a list of blocks in SQLite, each with the lines of some notes and a digest of those notes. A later run
reads its input from the start, and skips each block's notes only if their digest is the same.
"""

import hashlib
import json
import os
import shutil
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any

from medtrail.errors import MedtrailError
from medtrail.extraction.batch import Failure
from medtrail.records import Note
from medtrail.writing.files import naming
from medtrail.writing.record import beside

FORMAT = 1
PARTIAL = ".medtrail-partial"
INPUTS = "inputs"  # the part of a run's identity that may change after a failure on bad input

Lines = tuple[int, str]  # a note's number of rows, and their text

_BLOCK_CHARACTERS = 1_000_000
_BLOCK_NOTES = 5_000
_SAVE_SECONDS = 0.5
_TABLES = (
    "CREATE TABLE run (identity TEXT, bad_input INTEGER)",
    "CREATE TABLE blocks (number INTEGER PRIMARY KEY, notes INTEGER, digest BLOB, rows INTEGER, failures, lines BLOB)",
    "INSERT INTO run VALUES ('{}', 0)",
    f"PRAGMA user_version = {FORMAT}",
)


@dataclass(slots=True)
class _Block:
    notes: int = 0
    characters: int = 0
    rows: int = 0
    digest: Any = field(default_factory=hashlib.sha256)
    failures: dict[int, str] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)

    def count(self, note: Note) -> None:
        self.notes += 1
        self.characters += len(note.text)
        facts = ascii((note.note_id, note.patient_id, str(note.note_date), len(note.text)))
        self.digest.update((facts + note.text).encode(errors="surrogatepass"))


class Journal:
    """The saved work of one output. `open_journal` makes one."""

    def __init__(self, output: Path, database: sqlite3.Connection) -> None:
        self.folder = beside(output, PARTIAL)
        self.rows = 0
        self.is_spent = False  # nothing in it is worth keeping
        self._output = output
        self._database = database
        self._block = _Block()
        self._saved_at = time.monotonic()
        self._after_bad_input = False

    def begin(self, identity: dict[str, str], restart: bool) -> None:
        """Take up the saved work, or refuse if a run with another identity left it."""
        stored, self._after_bad_input = self._database.execute("SELECT identity, bad_input FROM run").fetchone()
        changed = [name for name, value in json.loads(stored).items() if identity.get(name) != value]
        if restart or (self._after_bad_input and set(changed) - {INPUTS}):
            self._database.execute("DELETE FROM blocks")
        elif changed and not self._after_bad_input and self.saved_notes():
            raise self._refusal(f"differs in its {' and '.join(changed)}")
        self._database.execute("UPDATE run SET identity = ?", [json.dumps(identity)])
        self._commit()

    def skip_done(self, notes: Iterator[Note], on_note: Callable[[Note, Failure | None], None]) -> Iterator[Note]:
        """Give `on_note` each note whose work is saved, and return the others."""
        query = "SELECT number, notes, digest, rows, failures FROM blocks ORDER BY number"
        for number, size, digest, rows, failures in self._database.execute(query):
            taken, block = list(islice(notes, size)), _Block()
            for note in taken:
                block.count(note)
            if block.digest.digest() != digest:
                if not self._after_bad_input:
                    raise self._refusal("read other notes, or read them in another order (a query needs ORDER BY)")
                self._database.execute("DELETE FROM blocks WHERE number >= ?", [number])
                notes = chain(taken, notes)
                break
            self.rows += rows
            causes = {int(place): Failure(cause) for place, cause in json.loads(failures).items()}
            for place, note in enumerate(taken):
                on_note(note, causes.get(place))
        self._database.execute("UPDATE run SET bad_input = 0")
        self._commit()
        return notes

    def add(self, note: Note, result: Lines | Failure) -> None:
        """Add the next note's result. It is safely on disk a moment later."""
        block = self._block
        if isinstance(result, Failure):
            block.failures[block.notes] = result.cause
        else:
            self.rows += result[0]
            block.rows += result[0]
            block.lines.append(result[1])
        block.count(note)
        if time.monotonic() - self._saved_at > _SAVE_SECONDS:
            self.save()
        elif block.characters >= _BLOCK_CHARACTERS or block.notes >= _BLOCK_NOTES:
            self._end_block()

    def save(self) -> None:
        """Get everything that was added onto the disk."""
        self._end_block()
        self._commit()

    def blame_input(self) -> None:
        """Let the next run differ from this one, as a corrected command will."""
        self._database.execute("UPDATE run SET bad_input = 1")
        self._commit()

    def pieces(self) -> Iterator[str]:
        """Yield the saved lines, in order."""
        for (lines,) in self._database.execute("SELECT lines FROM blocks ORDER BY number"):
            yield zlib.decompress(lines).decode()

    def saved_notes(self) -> int:
        """Return the number of notes whose work is in the journal."""
        return int(self._database.execute("SELECT total(notes) FROM blocks").fetchone()[0])

    def _end_block(self) -> None:
        block, self._block = self._block, _Block()
        if block.notes:
            lines = zlib.compress("".join(block.lines).encode(errors="replace"), 1)
            values = [block.notes, block.digest.digest(), block.rows, json.dumps(block.failures), lines]
            self._database.execute("INSERT INTO blocks VALUES (NULL, ?, ?, ?, ?, ?)", values)

    def _commit(self) -> None:
        self._database.commit()
        self._saved_at = time.monotonic()

    def _refusal(self, difference: str) -> MedtrailError:
        return MedtrailError(
            f"{self._output}: an unfinished run {difference}: give its command again to finish it, "
            f"or add --restart to discard its work in {self.folder.name} and start afresh"
        )


@contextmanager
def open_journal(output: Path) -> Iterator[Journal]:
    """Yield an output's journal, locked against other runs. It is deleted afterwards if it is spent or empty."""
    path = beside(output, PARTIAL) / "work.sqlite"
    with naming(output):
        path.parent.mkdir(mode=0o700, exist_ok=True)
        path.touch(mode=0o600)
    with _explained(output), closing(sqlite3.connect(path, timeout=0.5)) as database:
        _lock(database, path.parent)
        for leftover in filter(Path.is_dir, path.parent.iterdir()):  # of a run killed while it made the output
            shutil.rmtree(leftover)
        journal = Journal(output, database)
        try:
            yield journal
        finally:
            with suppress(sqlite3.Error):
                database.rollback()
                if journal.is_spent or not journal.saved_notes():
                    if os.name == "nt":  # Windows deletes no open file; elsewhere the lock is held to the end
                        database.close()
                    shutil.rmtree(path.parent, ignore_errors=True)


def _lock(database: sqlite3.Connection, folder: Path) -> None:
    """Take a lock that lasts until the process ends, however it ends, and make the tables if they are new."""
    database.execute("BEGIN EXCLUSIVE")
    database.execute("PRAGMA locking_mode = EXCLUSIVE")
    version = database.execute("PRAGMA user_version").fetchone()[0]
    if not version:
        for statement in _TABLES:
            database.execute(statement)
    elif version != FORMAT:
        raise MedtrailError(f"{folder}: left by another version of medtrail: delete it to start afresh")
    database.commit()


@contextmanager
def _explained(output: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise MedtrailError(f"{output}: another run is writing this output: wait, or choose another name") from None
        cause = "the disk is full" if error.sqlite_errorcode == sqlite3.SQLITE_FULL else f"{error} (is the disk full?)"
        raise MedtrailError(f"{output}: cannot write the output: {cause}; the same command goes on from here") from None
    except (sqlite3.DatabaseError, zlib.error):
        raise MedtrailError(
            f"{beside(output, PARTIAL)}: the saved work is damaged: delete it to start afresh"
        ) from None
