"""Describe a table: its columns' names and types, and its rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from itertools import islice
from operator import attrgetter
from types import NoneType
from typing import Any, get_args, get_type_hints

# A column's type is str, int, float, bool, date or datetime. Any value may be None.
Columns = Mapping[str, type]
Row = Sequence[Any]

BATCH_ROWS = 2_000


def columns_of(record: type) -> dict[str, type]:
    """Return the columns of a dataclass, such as `Mention`."""
    return {
        name: next((option for option in get_args(hint) if option is not NoneType), hint)
        for name, hint in get_type_hints(record).items()
    }


def row_getter(columns: Columns) -> Callable[[Any], Row]:
    """Return a function that makes a row from the attributes of a record, for two columns or more."""
    return attrgetter(*columns)


def arrow_schema(columns: Columns) -> Any:
    """Return the columns as an Arrow schema."""
    import pyarrow as pa

    types = {
        str: pa.string(),
        int: pa.int64(),
        float: pa.float64(),
        bool: pa.bool_(),
        date: pa.date32(),
        datetime: pa.timestamp("us"),
    }
    return pa.schema([(name, types[kind]) for name, kind in columns.items()])


def arrow_batches(columns: Columns, rows: Iterable[Row]) -> Iterator[Any]:
    """Yield rows as Arrow record batches of up to `BATCH_ROWS`."""
    import pyarrow as pa

    schema, rows = arrow_schema(columns), iter(rows)
    while chunk := list(islice(rows, BATCH_ROWS)):
        yield pa.record_batch(list(zip(*chunk, strict=True)), schema=schema)
