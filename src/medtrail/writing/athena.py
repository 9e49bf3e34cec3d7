"""Look up OMOP concept ids for RxCUIs in the user's download from Athena."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from medtrail.errors import MedtrailError
from medtrail.reading.terminology import ATHENA_TABLES, TableFile, athena_rows, find_tables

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


def athena_tables(place: str | Path) -> list[TableFile]:
    """Return the CONCEPT table in or at `place`, and then its CONCEPT_RELATIONSHIP table, as far as they exist."""
    return find_tables(Path(place), ATHENA_TABLES)


def concept_ids_from(
    athena: str | None, vocabulary: Iterable[str], rxcuis: Collection[str] | None = None
) -> ConceptIds:
    """Read the concepts in the download that `--athena` names or, failing that, in one given as a `--vocabulary`."""
    place = athena or next(filter(athena_tables, vocabulary), None)
    return read_concept_ids(place, rxcuis) if place else ConceptIds()


def read_concept_ids(place: str | Path, rxcuis: Collection[str] | None = None) -> ConceptIds:
    """Read the concepts of all RxCUIs or, to save memory and time, of the single codes in `rxcuis`."""
    if not (tables := athena_tables(place)):
        raise MedtrailError(f"{place}: no {ATHENA_TABLES[0]} here: give the folder or zip of a download from Athena")
    sources: dict[str, str] = {}
    standard = set()
    columns = ("concept_id", "vocabulary_id", "standard_concept", "concept_code")
    for concept, vocabulary, mark, code in athena_rows(tables[0], columns, ["RxNorm"]):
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


def _mapped(path: TableFile, sources: set[str], standard: set[str]) -> dict[str, list[str]]:
    steps: dict[str, dict[str, list[str]]] = {step: {} for step in _STEPS}
    columns = ("concept_id_1", "concept_id_2", "relationship_id", "invalid_reason")
    for source, target, step, invalid in athena_rows(path, columns, _STEPS):
        if source in sources and step in steps and not invalid and target in standard:
            steps[step].setdefault(source, []).append(target)
    return {source: sorted(targets) for step in reversed(_STEPS) for source, targets in steps[step].items()}
