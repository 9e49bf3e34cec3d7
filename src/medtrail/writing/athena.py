"""Look up OMOP concept ids for RxCUIs in the user's download from Athena."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path

from medtrail.errors import MedtrailError

_CONCEPTS = "CONCEPT.csv"
_RELATIONSHIPS = "CONCEPT_RELATIONSHIP.csv"
_STEPS = ("Maps to", "Form of", "Brand name of")  # from a concept that is not standard, in order of preference


@dataclass(frozen=True, slots=True)
class ConceptIds:
    """The concepts of RxCUIs. With no arguments, it knows none."""

    known: dict[str, list[tuple[int, int]]] = field(default_factory=dict)

    def of(self, rxcui: str) -> list[tuple[int, int]]:
        """Return (standard concept id, source concept id) for each concept that an `rxcui` cell stands for.

        A combination has one for each ingredient. What is unknown is 0, and the list is never empty.
        """
        pairs = (pair for code in rxcui.split("/") for pair in self.known.get(code.strip(), [(0, 0)]))
        return list(dict.fromkeys(pairs))


def athena_tables(place: str | Path) -> list[Path]:
    """Return the CONCEPT table in or at `place`, and then its CONCEPT_RELATIONSHIP table, as far as they exist."""
    place = Path(place)
    if not place.is_dir() and not (place.is_file() and place.name.lower() == _CONCEPTS.lower()):
        return []
    files = {file.name.lower(): file for file in (place if place.is_dir() else place.parent).iterdir()}
    names = [name.lower() for name in (_CONCEPTS, _RELATIONSHIPS)]
    return [files[name] for name in names if name in files] if names[0] in files else []


def concept_ids_from(athena: str | None, vocabulary: Iterable[str], rxcuis: Collection[str] | None = None) -> ConceptIds:
    """Read the concepts in the download that `--athena` names or, failing that, in one given as a `--vocabulary`."""
    place = athena or next(filter(athena_tables, vocabulary), None)
    return read_concept_ids(place, rxcuis) if place else ConceptIds()


def read_concept_ids(place: str | Path, rxcuis: Collection[str] | None = None) -> ConceptIds:
    """Read the concepts of all RxCUIs or, to save memory and time, of the single codes in `rxcuis`."""
    if not (tables := athena_tables(place)):
        raise MedtrailError(f"{place}: no {_CONCEPTS} here: give the folder of an unzipped download from Athena")
    sources: dict[str, str] = {}
    standard = set()
    columns = ("concept_id", "vocabulary_id", "standard_concept", "concept_code")
    for concept, vocabulary, mark, code in _rows(tables[0], columns, ["RxNorm"]):
        if not concept.isdecimal():
            raise MedtrailError(f"{tables[0]}: the concept_id of the code {code!r} is not a whole number")
        if mark == "S":
            standard.add(concept)
        if vocabulary == "RxNorm" and (rxcuis is None or code in rxcuis):
            sources[code] = concept
    others = set(sources.values()) - standard
    mapped = _mapped(tables[1], others, standard) if others and tables[1:] else {}
    return ConceptIds(
        {
            code: [(int(target), int(source)) for target in mapped.get(source, [source if source in standard else "0"])]
            for code, source in sources.items()
        }
    )


def _mapped(path: Path, sources: set[str], standard: set[str]) -> dict[str, list[str]]:
    steps: dict[str, dict[str, list[str]]] = {step: {} for step in _STEPS}
    columns = ("concept_id_1", "concept_id_2", "relationship_id", "invalid_reason")
    for source, target, step, invalid in _rows(path, columns, _STEPS):
        if source in sources and step in steps and not invalid and target in standard:
            steps[step].setdefault(source, []).append(target)
    return {source: sorted(targets) for step in reversed(_STEPS) for source, targets in steps[step].items()}


def _rows(path: Path, columns: tuple[str, ...], words: Iterable[str]) -> Iterator[tuple[str, ...]]:
    """Yield some columns of the lines that hold one of `words`: the tables run to gigabytes, mostly of other lines."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        header = file.readline().lower()
        # Athena writes tabs and no quoting; a table exported from a database has commas and quotes.
        delimiter = max("\t,;|", key=header.count)
        names = [name.strip('" \n') for name in header.split(delimiter)]
        if missing := [column for column in columns if column not in names]:
            raise MedtrailError(f"{path}: line 1: no column {missing[0]}, which Athena's table has")
        pick = itemgetter(*map(names.index, columns))
        lines = filter(re.compile("|".join(words)).search, file)
        try:
            yield from map(pick, csv.reader(lines, delimiter=delimiter, quotechar=None if delimiter == "\t" else '"'))
        except (IndexError, csv.Error):
            raise MedtrailError(f"{path}: a line has too few columns: was the download cut short?") from None
