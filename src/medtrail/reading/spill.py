"""Room on disk for what a run must remember of every note."""

import sqlite3
import weakref
from collections.abc import Iterator, Sequence
from typing import Any

from medtrail.errors import MedtrailError

_BATCH = 1000  # rows
_BATCH_SIZE = 1 << 22  # characters


class Spill:
    """A table named `kept` in a nameless temporary SQLite file, which only this process can read and never outlives it.

    Rows stay in memory until there are a few megabytes of them.
    """

    def __init__(self, *columns: str) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._database.close)
        self._database.executescript(f"PRAGMA journal_mode = OFF; CREATE TABLE kept ({', '.join(columns)})")
        self._insert = f"INSERT INTO kept VALUES ({', '.join('?' * len(columns))})"
        self._pending: list[Sequence[Any]] = []
        self._pending_size = 0

    def add(self, *values: Any, size: int = 0) -> None:
        """Add a row; give its `size` if it may be large."""
        self._pending.append(values)
        self._pending_size += size
        if len(self._pending) >= _BATCH or self._pending_size >= _BATCH_SIZE:
            self.run("SELECT 1")

    def run(self, statement: str, *parameters: Any) -> sqlite3.Cursor:
        """Run a statement over all the rows added so far."""
        try:
            if self._pending:
                self._database.executemany(self._insert, self._pending)
                self._pending, self._pending_size = [], 0
            return self._database.execute(statement, parameters)
        except sqlite3.OperationalError as error:
            raise MedtrailError(f"temporary file: {error}; set TMPDIR to a folder with more room") from None

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        yield from self.run("SELECT * FROM kept ORDER BY rowid")  # as a generator, it keeps the file open
