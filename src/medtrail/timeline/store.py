"""Sort any number of mentions by patient, in bounded memory, with DuckDB."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain, groupby
from operator import attrgetter
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from medtrail.errors import MedtrailError
from medtrail.extraction.stream import usable_cores
from medtrail.timeline.batches import fold_batches
from medtrail.timeline.mention_files import NUMBER_DRESSING, SCHEMA
from medtrail.timeline.observation import FOLDED_EVENTS, FOLDED_KINDS, MENTION_FIELDS
from medtrail.timeline.patients import Patient

_SETTINGS: dict[str, Any] = {
    "memory_limit": "1500MB",
    "threads": 2,
    "preserve_insertion_order": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}
_SPAN = pa.schema([("patient_id", pa.string()), ("first_note", pa.string()), ("last_note", pa.string())])
WORTH_WORKERS = 200_000  # mentions
_FETCHED = 16_384
_INSERTED = 100_000  # rows
_PLACED = "patient_id <> '' AND note_date <> ''"
_TIDIED = {
    "drug": "lower(drug)",
    "switched_to": "lower(switched_to)",
    "rxcui": f"regexp_replace(rxcui, '{NUMBER_DRESSING}', '', 'g')",
}


class Unplaced(NamedTuple):
    """The notes that have no patient or no date, and one of them."""

    notes: int
    note_id: str
    lacks: str


@contextmanager
def open_store(all_sentences: bool = False, cohort: Collection[str] | None = None) -> Iterator["Store"]:
    """Yield an empty store. What does not fit in memory waits in a private folder, which is then removed."""
    with (
        TemporaryDirectory(prefix="medtrail-") as folder,
        closing(duckdb.connect(config={**_SETTINGS, "temp_directory": folder})) as database,
    ):
        database.execute("SET enable_external_access = false; SET enable_progress_bar = false")
        try:
            yield Store(database, all_sentences, cohort)
        except (duckdb.OutOfMemoryException, duckdb.IOException):
            raise MedtrailError(f"{folder}: no room to sort the mentions; set TMPDIR to a larger disk") from None


class Store:
    """Mentions, and the dates of each patient's notes. With a `cohort`, other patients are not kept."""

    def __init__(
        self, database: duckdb.DuckDBPyConnection, all_sentences: bool, cohort: Collection[str] | None
    ) -> None:
        self.cohort = cohort
        self._cohort_ids = None if cohort is None else pa.array(cohort, pa.string())
        self._database = database
        database.from_arrow(SCHEMA.empty_table()).create("mentions")
        database.from_arrow(_SPAN.empty_table()).create("spans")
        kept = dict(_TIDIED)
        if not all_sentences:  # most mentions are items of a list, whose words decide nothing
            kept["sentence"] = "if(event = 'continue' AND event_date = '', '', sentence)"
            kept["text"] = "''"
        self._kept = ", ".join(kept.get(name, f'"{name}"') for name in SCHEMA.names)

    def add_mentions(self, batches: Iterable[pa.RecordBatch]) -> None:
        """Add all of the batches or, if reading them fails, none."""
        (before,) = self._one("SELECT coalesce(max(rowid), -1) FROM mentions")
        try:
            for table in _gathered(batches):
                self._of_cohort(table).project(self._kept).insert_into("mentions")
        except Exception:
            self._database.execute("DELETE FROM mentions WHERE rowid > ?", [before])
            raise

    def add_spans(self, spans: Collection[tuple[str, str, str]]) -> None:
        """Add patients, each with the ISO dates of a first and a last note."""
        if spans:
            self._of_cohort(pa.table(list(zip(*spans, strict=True)), schema=_SPAN)).insert_into("spans")

    def unplaced(self) -> Unplaced:
        """Tell of the mentions' notes that have no patient or date."""
        return Unplaced(
            *self._one(
                "SELECT count(DISTINCT note_id), min(note_id), arg_min(if(patient_id = '', 'patient', 'date'), note_id)"
                f" FROM mentions WHERE NOT ({_PLACED})"
            )
        )

    def has_patients(self) -> bool:
        """Tell whether any note has a patient and a date."""
        return bool(self._one(f"SELECT EXISTS (FROM spans) OR EXISTS (FROM mentions WHERE {_PLACED})")[0])

    def models(self) -> list[str]:
        """Return the names of the models that made the mentions."""
        return [model for (model,) in self._rows("SELECT DISTINCT model FROM mentions WHERE model <> '' ORDER BY 1")]

    def patients(self, workers: int | None = 1) -> Iterator[Patient]:
        """Yield every patient, with or without an episode, in the order of their ids.

        With `workers` other than 1 (None: one for each core), the episodes may come without their evidence.
        """
        spans = self._rows(
            "SELECT patient_id, min(first_note), max(last_note) FROM"
            f" (FROM spans UNION ALL SELECT patient_id, note_date, note_date FROM mentions WHERE {_PLACED})"
            " GROUP BY patient_id ORDER BY patient_id"
        )
        (count,) = self._one("SELECT count(*) FROM mentions")
        mentions = self._database.cursor().sql(
            f"SELECT {', '.join(MENTION_FIELDS)} FROM mentions WHERE {_PLACED} AND drug <> ''"
            f" AND event IN {tuple(FOLDED_EVENTS)} AND kind IN {tuple(FOLDED_KINDS)} ORDER BY patient_id"
        )
        workers = (workers or usable_cores()) if count > WORTH_WORKERS else 1
        episodes = fold_batches(mentions.to_arrow_reader(_FETCHED), workers)
        for patient_id, own in groupby(episodes, attrgetter("patient_id")):
            while (span := next(spans))[0] != patient_id:
                yield Patient(span[0], span[1], span[2], [])
            yield Patient(patient_id, span[1], span[2], list(own))
        for patient_id, first, last in spans:
            yield Patient(patient_id, first, last, [])

    def _of_cohort(self, table: pa.Table) -> duckdb.DuckDBPyRelation:
        if self._cohort_ids is not None:
            table = table.filter(pc.is_in(table["patient_id"], self._cohort_ids))
        return self._database.from_arrow(table)

    def _one(self, query: str) -> tuple[Any, ...]:
        return self._database.execute(query).fetchall()[0]

    def _rows(self, query: str) -> Iterator[tuple[Any, ...]]:
        cursor = self._database.cursor().execute(query)
        return chain.from_iterable(iter(lambda: cursor.fetchmany(_FETCHED), []))


def _gathered(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    """Join small batches, since each insertion has a fixed cost."""
    waiting: list[pa.RecordBatch] = []
    for batch in batches:
        waiting.append(batch)
        if sum(map(len, waiting)) >= _INSERTED:
            yield pa.Table.from_batches(waiting)
            waiting = []
    yield pa.Table.from_batches(waiting, SCHEMA)
