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
_KEPT = re.compile(r"0|[1-9][0-9]{0,8}|1[0-9]{9}")  # "007" is not kept: it is another id than "7"


class Crosswalk:
    """Keeps an id that is an integer below two billion, and numbers the others from 2,000,000,001."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("PRAGMA journal_mode = OFF")
        database.execute("PRAGMA synchronous = OFF")
        database.execute("CREATE TABLE ids (number INTEGER PRIMARY KEY, source TEXT UNIQUE)")
        self._assigned = lru_cache(maxsize=1024)(self._assign)
        self.size = 0

    def number(self, source: str) -> int:
        """Return the integer that stands for an id."""
        return int(source) if _KEPT.fullmatch(source) else self._assigned(source)

    def pairs(self) -> Iterator[tuple[int, str]]:
        """Yield each number that was assigned, with its id."""
        yield from self._database.execute("SELECT number, source FROM ids ORDER BY number")

    def _assign(self, source: str) -> int:
        if known := self._database.execute("SELECT number FROM ids WHERE source = ?", [source]).fetchone():
            return int(known[0])
        self.size += 1
        if _LOCAL + self.size > _LARGEST:
            raise MedtrailError(f"more than {_LARGEST - _LOCAL:,} ids need a number: give the notes integer ids")
        self._database.execute("INSERT INTO ids VALUES (?, ?)", [_LOCAL + self.size, source])
        return _LOCAL + self.size


@contextmanager
def crosswalk_beside(path: Path, column: str) -> Iterator[Crosswalk]:
    """Yield a crosswalk, kept on disk, for the staged file `path`.

    If it assigns any number, it is saved as PATH.crosswalk.csv, with the columns COLUMN and source_COLUMN.
    """
    scratch = path.with_name(path.name + ".ids")
    try:
        with closing(sqlite3.connect(scratch)) as database:
            crosswalk = Crosswalk(database)
            yield crosswalk
            if crosswalk.size:
                columns = {column: int, f"source_{column}": str}
                save_table(path.with_name(path.name + CROSSWALK), columns, crosswalk.pairs())
    finally:
        scratch.unlink(missing_ok=True)
