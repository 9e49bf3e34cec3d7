"""Read the tables of an RxNorm or an Athena download. They run to gigabytes, mostly of lines that are not wanted."""

import csv
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from operator import itemgetter
from pathlib import Path, PurePosixPath
from typing import IO

from medtrail.errors import MedtrailError

# Each download's table of concepts, and its table of the relationships between them.
ATHENA_TABLES = ("CONCEPT.csv", "CONCEPT_RELATIONSHIP.csv")
RXNORM_TABLES = ("RXNCONSO.RRF", "RXNREL.RRF")

TableFile = Path | zipfile.Path


def find_tables(place: Path, names: Sequence[str]) -> list[TableFile]:
    """Return the named tables that exist in a folder or a zip, or beside one of them; none without the first."""
    wanted = [name.lower() for name in names]
    if place.suffix.lower() == ".zip" and place.is_file():
        with _faults_of(place), zipfile.ZipFile(place) as archive:
            members = _beside_first(map(PurePosixPath, archive.namelist()), wanted)
        return [zipfile.Path(place, member) for member in members]
    if place.is_dir():
        # RxNorm's archive unpacks to a folder with the tables in `rrf/`.
        files = [file for pattern in ("*", "*/*", "*/*/*") for file in place.glob(pattern)]
    else:
        files = list(place.parent.iterdir()) if place.name.lower() in wanted and place.is_file() else []
    return [Path(file) for file in _beside_first(files, wanted)]


def athena_rows(table: TableFile, columns: Sequence[str], words: Iterable[str]) -> Iterator[tuple[str, ...]]:
    """Yield some columns of the lines that hold one of `words`."""
    with _opened(table) as file:
        header = file.readline().lower()
        # Athena writes tabs and no quoting; a table exported from a database has commas and quotes.
        delimiter = max("\t,;|", key=header.count)
        names = [name.strip('" \n') for name in header.split(delimiter)]
        if missing := [column for column in columns if column not in names]:
            raise MedtrailError(f"{table}: line 1: no column {missing[0]}, which Athena's table has")
        rows = csv.reader(_holding(file, words), delimiter=delimiter, quotechar=None if delimiter == "\t" else '"')
        yield from map(itemgetter(*map(names.index, columns)), rows)


def rrf_rows(table: TableFile, fields: Sequence[int], words: Iterable[str]) -> Iterator[tuple[str, ...]]:
    """Yield some fields of the lines that hold one of `words`. RxNorm's tables have no header and no quoting."""
    with _opened(table) as file:
        yield from map(itemgetter(*fields), (line.split("|") for line in _holding(file, words)))


def _beside_first(files: Iterable[Path | PurePosixPath], wanted: list[str]) -> list[str]:
    """Choose the topmost copy, as the full RxNorm release holds a subset of itself in `prescribe/`."""
    found = {(file.parent, file.name.lower()): file for file in files if file.name.lower() in wanted}
    folders = sorted((len(folder.parts), folder) for folder, name in found if name == wanted[0])
    return [str(found[folder, name]) for _, folder in folders[:1] for name in wanted if (folder, name) in found]


def _holding(lines: Iterable[str], words: Iterable[str]) -> Iterator[str]:
    return filter(re.compile("|".join(map(re.escape, words))).search, lines)


@contextmanager
def _opened(table: TableFile) -> Iterator[IO[str]]:
    with _faults_of(table), table.open("r", encoding="utf-8-sig", errors="replace") as file:
        yield file


@contextmanager
def _faults_of(table: TableFile) -> Iterator[None]:
    try:
        yield
    except (IndexError, csv.Error):
        raise MedtrailError(f"{table}: a line has too few columns: was the download cut short?") from None
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise MedtrailError(f"{table}: the zip archive is damaged: was the download cut short?") from None
