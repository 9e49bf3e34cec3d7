"""Give ids the integers that OMOP's tables need."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path

from medtrail.errors import MedtrailError
from medtrail.writing.tables import save_table

CROSSWALK = ".crosswalk.csv"
# OMOP's integers have 32 bits, and by custom those above two billion are a site's own.
_LOCAL = 2_000_000_000
_LARGEST = 2**31 - 1
_INTEGER = re.compile(r"0|[1-9][0-9]{0,9}")  # not "007": it is another id than "7"


class Crosswalk:
    """Keeps an id that is an integer of 32 bits, and gives the others free numbers from 2,000,000,001."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("PRAGMA journal_mode = OFF")
        database.execute("PRAGMA synchronous = OFF")
        database.execute("CREATE TABLE ids (number INTEGER PRIMARY KEY, source TEXT UNIQUE)")
        self._free = iter(range(_LOCAL + 1, _LARGEST + 1))
        self._known = lru_cache(maxsize=1024)(self._assign)
        self.is_needed = False  # some id was not kept

    def number(self, source: str) -> int:
        """Return the integer that stands for an id."""
        return self._known(source)

    def pairs(self) -> Iterator[tuple[int, str]]:
        """Yield every number with its id, so that a join on them loses no row."""
        yield from self._database.execute("SELECT number, source FROM ids ORDER BY number")

    def _assign(self, source: str) -> int:
        if known := self._database.execute("SELECT number FROM ids WHERE source = ?", [source]).fetchone():
            return int(known[0])
        if _INTEGER.fullmatch(source) and int(source) <= _LARGEST and self._take(int(source), source):
            return int(source)
        self.is_needed = True
        for number in self._free:
            if self._take(number, source):
                return number
        raise MedtrailError(f"more than {_LARGEST - _LOCAL:,} ids need a number: give the notes integer ids")

    def _take(self, number: int, source: str) -> bool:
        return self._database.execute("INSERT OR IGNORE INTO ids VALUES (?, ?)", [number, source]).rowcount == 1


@contextmanager
def crosswalk_beside(path: Path, column: str) -> Iterator[Crosswalk]:
    """Yield a crosswalk, kept on disk, for the staged file `path`.

    If any id is not kept, it is saved as PATH.crosswalk.csv, with the columns COLUMN and source_COLUMN.
    """
    scratch = path.with_name(path.name + ".ids")
    try:
        with closing(sqlite3.connect(scratch)) as database:
            crosswalk = Crosswalk(database)
            yield crosswalk
            if crosswalk.is_needed:
                columns = {column: int, f"source_{column}": str}
                save_table(path.with_name(path.name + CROSSWALK), columns, crosswalk.pairs())
    finally:
        scratch.unlink(missing_ok=True)
