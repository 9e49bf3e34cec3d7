"""Parquet files."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from medtrail.errors import MedtrailError
from medtrail.reading.tables.rows import Row, Table

_BATCH = 256  # rows
_BUFFER = 1 << 20  # bytes; without one, a whole row group is read at once


def read_parquet(path: Path) -> Table:
    """Return a table that reads only the columns it is asked for, a batch at a time."""
    with _open(path) as file:
        columns = tuple(file.schema_arrow.names)

    def scan(wanted: Collection[str]) -> Iterator[Row]:
        source, number = f"{path}, row", 0
        with _open(path) as file:
            for batch in file.iter_batches(_BATCH, columns=[c for c in columns if c in wanted], use_threads=False):
                for values in in_microseconds(batch).to_pylist():
                    number += 1
                    yield Row(values, source, number)

    return Table(str(path), columns, scan, has_known_header=True)


@contextmanager
def _open(path: Path) -> Iterator[pq.ParquetFile]:
    with path.open("rb") as stream:
        try:
            yield pq.ParquetFile(stream, buffer_size=_BUFFER, pre_buffer=False, coerce_int96_timestamp_unit="us")
        except (pa.ArrowException, OSError, UnicodeError, OverflowError):
            raise MedtrailError(f"{path}: not a Parquet file, or a damaged one") from None


def in_microseconds(batch: pa.RecordBatch) -> pa.RecordBatch:
    """Drop nanoseconds, which Python's `datetime` cannot hold."""
    fields = [
        field.with_type(pa.timestamp("us", field.type.tz)) if pa.types.is_timestamp(field.type) else field
        for field in batch.schema
    ]
    return batch if fields == list(batch.schema) else batch.cast(pa.schema(fields), safe=False)
