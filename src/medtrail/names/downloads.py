"""Read the ingredients, their salts and their brands from an RxNorm or an Athena download."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from medtrail.errors import MedtrailError
from medtrail.reading.terminology import ATHENA_TABLES, RXNORM_TABLES, TableFile, athena_rows, find_tables, rrf_rows

INGREDIENT, SALT, BRAND = "ingredient", "salt", "brand"
_TERM_TYPES = {"IN": INGREDIENT, "PIN": SALT, "BN": BRAND}
_CONCEPT_CLASSES = {"Ingredient": INGREDIENT, "Precise Ingredient": SALT, "Brand Name": BRAND}
_RXNORM_STEPS = ("tradename_of", "form_of")
_RXNORM_STEPS_BACK = ("has_tradename", "has_form")
_ATHENA_STEPS = ("Brand name of", "Form of", "Maps to")
_RETIRED = ("D", "U")


@dataclass(slots=True)
class Entry:
    """A named concept of a download. A salt or a brand leads to its `ingredients`, where the download says which."""

    name: str
    role: str
    rxcui: str
    ingredients: list["Entry"] = field(default_factory=list)


def read_download(place: Path) -> list[Entry] | None:
    """Return the entries of the download at a file, folder or zip, or None if there is none."""
    if tables := find_tables(place, RXNORM_TABLES):
        entries, links = _rxnorm_entries(tables[0]), map(_rxnorm_links, tables[1:])
    elif tables := find_tables(place, ATHENA_TABLES):
        entries, links = _athena_entries(tables[0]), map(_athena_links, tables[1:])
    else:
        return None
    if not entries:
        raise MedtrailError(f"{tables[0]}: it holds no RxNorm ingredients or brands")
    for table in links:
        _link(entries, table)
    return list(entries.values())


def _link(entries: dict[str, Entry], links: Iterable[tuple[str, str]]) -> None:
    for source, target in links:
        if source in entries and target in entries:
            entry, ingredient = entries[source], entries[target]
            if entry.role != INGREDIENT and ingredient.role == INGREDIENT:
                entry.ingredients.append(ingredient)


def _rxnorm_entries(table: TableFile) -> dict[str, Entry]:
    rows = rrf_rows(table, (0, 11, 12, 14, 16), [f"|RXNORM|{term_type}|" for term_type in _TERM_TYPES])
    return {
        rxcui: Entry(name, _TERM_TYPES[term_type], rxcui)
        for rxcui, source, term_type, name, suppressed in rows
        if source == "RXNORM" and term_type in _TERM_TYPES and suppressed in ("N", "")
    }


def _rxnorm_links(table: TableFile) -> Iterator[tuple[str, str]]:
    # A row reads from its second concept to its first.
    for first, second, step in rrf_rows(table, (0, 4, 7), _RXNORM_STEPS + _RXNORM_STEPS_BACK):
        if step in _RXNORM_STEPS:
            yield second, first
        elif step in _RXNORM_STEPS_BACK:
            yield first, second


def _athena_entries(table: TableFile) -> dict[str, Entry]:
    columns = ("concept_id", "concept_name", "vocabulary_id", "concept_class_id", "concept_code", "invalid_reason")
    return {
        # The codes of RxNorm Extension, which has the drugs sold outside the US, are not RxCUIs.
        concept: Entry(name, _CONCEPT_CLASSES[level], code if vocabulary == "RxNorm" else "")
        for concept, name, vocabulary, level, code, invalid in athena_rows(table, columns, _CONCEPT_CLASSES)
        if vocabulary in ("RxNorm", "RxNorm Extension") and level in _CONCEPT_CLASSES and invalid not in _RETIRED
    }


def _athena_links(table: TableFile) -> Iterator[tuple[str, str]]:
    columns = ("concept_id_1", "concept_id_2", "relationship_id", "invalid_reason")
    for source, target, step, invalid in athena_rows(table, columns, _ATHENA_STEPS):
        if step in _ATHENA_STEPS and invalid not in _RETIRED:
            yield source, target
