"""Extract on Spark's executors, a partition at a time."""

import pickle
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa

from medtrail import __version__
from medtrail.errors import MedtrailError, require_extra
from medtrail.extraction.extractor import Extractor
from medtrail.extraction.frame_job import COLUMNS, FrameJob, arrow_records, columns_read, numbered
from medtrail.extraction.settings import Settings
from medtrail.model.folder import read_folder, write_folder
from medtrail.model.loading import BUILT_IN, load_model
from medtrail.reading.tables.rows import Row, Table, column_names

_TYPES = {str: "string", int: "bigint", float: "double", bool: "boolean"}
_SCHEMA = ", ".join(f"`{name}` {_TYPES[kind]}" for name, kind in COLUMNS.items())


@dataclass(frozen=True, slots=True)
class _Shipment:
    """The driver's extractor as it travels with the job, so that executors need none of the driver's files."""

    settings: Settings
    identity: str
    own_parts: bytes = field(repr=False)  # pickled apart, so that a worker unpacks them once and not for each task


def extract_on_spark(extractor: Extractor, job: FrameJob, notes: Any) -> Any:
    """Return a Spark frame of mentions. No note is read until an action asks for its rows."""
    require_extra("spark", "pandas")  # `mapInArrow` insists on it
    from pyspark.sql import functions

    names = column_names(notes.columns)
    layout = job.layout(names)
    columns = columns_read(layout)
    # Spark reads a dot or a backtick in a column's name as syntax.
    plain = {name: f"c{place}" for place, name in enumerate(names)}
    notes = notes.toDF(*plain.values()).select(*(plain[name] for name in columns))
    timestamps = [name for name, kind in notes.dtypes if kind == "timestamp"]
    notes = notes.withColumns({name: notes[name].cast("date") for name in timestamps})  # in the session's time zone
    if layout.note_id and layout.is_in_pieces:
        notes = notes.repartition(functions.trim(notes[plain[layout.note_id]].cast("string")))
    # A task's own partition number would not do for ids: after `coalesce`, one task reads several partitions.
    notes = notes.withColumn("partition", functions.spark_partition_id())
    return notes.mapInArrow(partial(_extract_partition, _pack(extractor), replace(job, workers=1), columns), _SCHEMA)


def _extract_partition(
    shipment: _Shipment, job: FrameJob, columns: list[str], batches: Iterator[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    if (first := next(filter(len, batches), None)) is None:
        return
    partition = first["partition"][0].as_py()
    name = f"partition {partition}"
    named = (batch.drop_columns("partition").rename_columns(columns) for batch in chain([first], batches))
    passes = [numbered(arrow_records(named), name)]

    def scan(wanted: Collection[str]) -> Iterator[Row]:
        if not passes:  # a second pass is to work out a date column's order, which no one partition can settle
            raise MedtrailError(
                f"{name}: on Spark, the order of day, month and year in {', '.join(wanted)} must be given: "
                'give date_order="mdy", "dmy" or "ymd", or make it a column of dates'
            )
        return passes.pop()

    yield from job.batches(_unpack(shipment), Table(name, tuple(columns), scan), id_prefix=f"{partition}:")


def _pack(extractor: Extractor) -> _Shipment:
    """A vocabulary goes as the names that were read from it, since the download behind it may hold gigabytes."""
    settings = extractor.settings
    folder = None if settings.model in BUILT_IN else read_folder(Path(settings.model))
    lexicon = extractor.finder.lexicon if settings.vocabulary else None
    return _Shipment(settings, _identity(extractor), pickle.dumps((folder, lexicon)))


@lru_cache(maxsize=2)
def _unpack(shipment: _Shipment) -> Extractor:
    """Spark keeps a Python worker from task to task, and so this cache too."""
    settings, model = shipment.settings, None
    folder, lexicon = pickle.loads(shipment.own_parts)
    if folder:
        with TemporaryDirectory() as place:
            write_folder(Path(place), *folder)
            model = load_model(place, settings.device)
    extractor = Extractor(settings, model, lexicon)
    if (identity := _identity(extractor)) != shipment.identity:
        raise MedtrailError(f"the driver has {shipment.identity}, but an executor has {identity}: install the same")
    return extractor


def _identity(extractor: Extractor) -> str:
    return f"medtrail {__version__} with the model {extractor.name}"
