"""Read several columns of dates in one table, all with day and month in the same order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from medtrail.reading.tables import Row, Table
from medtrail.reading.tables.dates import DateColumn


def date_columns(table: Table, columns: Sequence[str], order: str | None) -> list[DateColumn]:
    """Return a reader for each column. A start on 30/07/2024 settles an end on 01/08/2024."""

    def pooled_as(name: str) -> Iterator[Row]:
        for row in table.scan(columns):
            yield from (replace(row, values={name: row.get(column)}) for column in columns)

    pooled = replace(table, scan=lambda wanted: pooled_as(*wanted))
    return [DateColumn(pooled, column, order) for column in columns]
