"""Extract from a data frame of notes, into a frame of the same kind."""

import sys
from collections.abc import Collection, Iterator
from functools import partial
from typing import Any

import pyarrow as pa

from medtrail.errors import MedtrailError
from medtrail.extraction.extractor import Extractor
from medtrail.extraction.frame_job import NAME, ROWS_AT_ONCE, SCHEMA, FrameJob, arrow_records, columns_read, numbered
from medtrail.reading.options import ReadOptions
from medtrail.reading.tables.rows import Row, Table, column_names


def extract_frame(
    extractor: Extractor, notes: Any, options: ReadOptions, workers: int | None, skip_unreadable: bool
) -> Any:
    """Return the mentions of a frame's notes, with the columns and types of the Parquet output."""
    job = FrameJob(options, workers, skip_unreadable)
    if _is_a(notes, "pandas", "DataFrame"):
        return _mentions(extractor, job, _pandas_table(notes)).to_pandas()
    if _is_a(notes, "polars", "DataFrame"):
        return _from_polars(extractor, job, notes)
    if _is_a(notes, "polars", "LazyFrame"):
        return _from_lazy_polars(extractor, job, notes)
    if isinstance(notes, pa.Table):
        return _mentions(extractor, job, _arrow_table(notes))
    if isinstance(notes, pa.RecordBatch):
        mentions = _mentions(extractor, job, _arrow_table(pa.table(notes)))
        return pa.record_batch([column.combine_chunks() for column in mentions.columns], schema=SCHEMA)
    if _is_a(notes, "pyspark.sql", "DataFrame"):
        from medtrail.extraction.spark import extract_on_spark

        return extract_on_spark(extractor, job, notes)
    kind = f"{type(notes).__module__.removeprefix('builtins')}.{type(notes).__name__}".lstrip(".")
    raise MedtrailError(f"notes must be a pandas, Polars or Spark data frame or an Arrow table, not {kind}")


def _is_a(notes: Any, library: str, kind: str) -> bool:
    """Test without importing: whoever has a library's frame has loaded the library."""
    return library in sys.modules and isinstance(notes, getattr(sys.modules[library], kind))


def _mentions(extractor: Extractor, job: FrameJob, table: Table) -> pa.Table:
    id_prefix = "row:" if job.layout(table.columns).note_id else ""  # a bare number may be another note's id
    return pa.Table.from_batches(job.batches(extractor, table, id_prefix), SCHEMA)


def _arrow_table(notes: pa.Table) -> Table:
    columns = column_names(notes.column_names)
    notes = notes.rename_columns(list(columns))
    return Table(NAME, columns, lambda wanted: numbered(arrow_records(notes.select(list(wanted)).to_batches())))


def _pandas_table(notes: Any) -> Table:
    """Read the cells as they are: Arrow refuses a column of mixed types. A named index counts as a column."""
    series = [column for _, column in notes.items()]
    names = list(notes.columns)
    for level, name in enumerate(notes.index.names):
        if name is not None:
            series.append(notes.index.get_level_values(level).to_series())
            names.append(name)
    columns = dict(zip(column_names(names), series, strict=True))

    def records(wanted: Collection[str]) -> Iterator[dict[str, Any]]:
        for start in range(0, len(notes), ROWS_AT_ONCE):
            cells = [columns[name].iloc[start : start + ROWS_AT_ONCE].astype(object) for name in wanted]
            yield from (dict(zip(wanted, values, strict=True)) for values in zip(*cells, strict=True))

    return Table(NAME, tuple(columns), lambda wanted: numbered(records(wanted)))


def _from_polars(extractor: Extractor, job: FrameJob, notes: Any) -> Any:
    import polars as pl

    def scan(wanted: Collection[str]) -> Iterator[Row]:
        parts = notes[list(wanted)].iter_slices(ROWS_AT_ONCE)  # `to_arrow` copies the text
        return numbered(arrow_records(batch for part in parts for batch in part.to_arrow().to_batches()))

    return pl.from_arrow(_mentions(extractor, job, Table(NAME, tuple(notes.columns), scan)))


def _from_lazy_polars(extractor: Extractor, job: FrameJob, notes: Any) -> Any:
    """The whole frame goes to one call: a note's chunks, and the proof of a date's order, may be in any row."""
    import polars as pl

    columns = columns_read(job.layout(notes.collect_schema().names()))
    return notes.select(columns).map_batches(
        partial(_from_polars, extractor, job),
        schema=pl.DataFrame(SCHEMA.empty_table()).schema,
        streamable=False,
        predicate_pushdown=False,
        projection_pushdown=False,
        slice_pushdown=False,
    )
