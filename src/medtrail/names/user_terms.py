"""Read what `--vocabulary` names: tables of the user's own, and RxNorm or Athena downloads."""

from collections.abc import Iterable
from pathlib import Path

from medtrail.errors import MedtrailError
from medtrail.names.download_terms import download_terms
from medtrail.names.downloads import read_download
from medtrail.names.lexicon import Lexicon, Term
from medtrail.names.term_table import table_terms
from medtrail.reading.terminology import ATHENA_TABLES, RXNORM_TABLES

_DOWNLOAD_FILES = frozenset(name.lower() for name in (*RXNORM_TABLES, *ATHENA_TABLES))


def read_terms(paths: Iterable[str | Path]) -> list[Term]:
    """Return the terms of all the files, for `Lexicon`. Downloads only add names; tables, in order, also overrule."""
    terms: list[Term] = []
    tables = []
    for path in _once_each(map(Path, paths)):
        if not path.exists():
            raise MedtrailError(f"{path}: no such vocabulary file")
        if (entries := read_download(path)) is not None:
            terms += download_terms(entries, Lexicon(terms))
        elif path.is_dir() or path.suffix.lower() in (".zip", ".rrf") or path.name.lower() == ATHENA_TABLES[1].lower():
            raise MedtrailError(f"{path}: found neither RxNorm's {RXNORM_TABLES[0]} nor Athena's {ATHENA_TABLES[0]}")
        else:
            tables.append(path)
    for path in tables:
        terms += table_terms(path, Lexicon(terms))
    return terms


def _once_each(paths: Iterable[Path]) -> Iterable[Path]:
    """Keep one of a download's two tables, as each brings the other."""
    return {
        (path.parent, path.suffix.lower()) if path.name.lower() in _DOWNLOAD_FILES and path.exists() else path: path
        for path in paths
    }.values()
