"""Read a column of dates, in whichever spelling, one way throughout."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Any

from medtrail.errors import MedtrailError
from medtrail.reading.tables.rows import Row, Table, cell_text

DATE_ORDERS = ("dmy", "mdy", "ymd")

_BLANKS = frozenset({"", "na", "n/a", "nan", "nat", "none", "-", ".", "0000-00-00"})
_TIME = re.compile(r"(?:T|,? +(?:at )?|(?<=\d{4}):|(?<=[A-Za-z]\d\d):)\d\d?[:.]\d\d(?![./-]\d{4}).*|T\d{4,6}\S*")
_NUMBERS = re.compile(r"(\d{1,4})[-/. ]+(\d\d?)[-/. ]+(\d{4}|\d\d?)(?:Z|[+-]\d\d:\d\d)?")
_COMPACT = re.compile(r"((?:19|2[012])\d\d)(\d\d)(\d\d)(?:\d{4}|\d{6})?(?:\.\d+)?(?:[+-]\d{4})?")
_SERIAL = re.compile(r"(\d{5})(?:[.,]\d+)?")
_EPOCH = re.compile(r"(1\d{9})(?:\d{3}){0,3}")
_EXCEL_DAY_ZERO = date(1899, 12, 30)
_FIRST_SERIAL = 29221  # 1980; a lower number may be a SAS or Stata date, counted from 1960
_LONGEST = 60  # characters


class DateColumn:
    """Reads a table's column of dates. Whether the day or the month comes first is settled once, for all of it."""

    def __init__(self, table: Table, column: str, order: str | None = None) -> None:
        if order is not None and order not in DATE_ORDERS:
            raise MedtrailError(f"the date order must be one of {', '.join(DATE_ORDERS)}, not {order!r}")
        self.column = column
        self._table = table
        self._order = order

    def read(self, row: Row) -> date | None:
        """Return the row's date, None if the cell is empty, and fail if it holds something else."""
        if (day := self.read_or_none(row)) is None and self.is_filled(row):
            raise MedtrailError(f"{row.place}: {self.column} is not a date")
        return day

    def read_or_none(self, row: Row) -> date | None:
        """Return the row's date, or None if it has none. Fail only if the order of day and month is in doubt."""
        value = row.get(self.column)
        if isinstance(value, date) and value == value:  # pandas' NaT is a date too
            return value.date() if isinstance(value, datetime) else value
        text = _date_part(value)
        readings = _readings(text)
        if "" in readings or not readings:
            return readings.get("")
        if self._order is None:
            self._order = find_date_order(self._table.scan([self.column]), self.column)
        if self._order not in readings and readings.keys() - {"ymd"}:
            raise MedtrailError(f"{row.place}: {self.column} {text} cannot be read with --date-order {self._order}")
        return readings.get(self._order)

    def is_filled(self, row: Row) -> bool:
        """Tell whether the cell holds anything, a date or not."""
        return row.text(self.column).lower() not in _BLANKS


def find_date_order(rows: Iterable[Row], column: str) -> str:
    """Work out from a whole column whether the day or the month comes first; fail if it shows both or neither."""
    proof: dict[str, str] = {}
    doubt = year_doubt = ""
    may_be_year_first = True
    for row in rows:
        text = _date_part(row.get(column))
        readings = _readings(text)
        orders = [order for order in ("dmy", "mdy") if order in readings]
        if orders and (may_be_year_first := may_be_year_first and "ymd" in readings and "-" in text):
            year_doubt = year_doubt or f"{row.place}: day and year cannot be told apart in {column} ({text})"
        if len(orders) == 1:
            proof.setdefault(orders[0], f"{text} ({row.source.rpartition(' ')[2]} {row.number})")
            if len(proof) == 2:
                raise MedtrailError(
                    f"{row.place}: {column} mixes day-first dates, {proof['dmy']}, with month-first, {proof['mdy']}; "
                    "no --date-order fits both, so correct the column"
                )
        elif orders and not doubt and readings["dmy"] != readings["mdy"]:
            doubt = f"{row.place}: day and month cannot be told apart in {column} ({text})"
    if year_doubt and may_be_year_first:
        raise MedtrailError(f"{year_doubt}; give --date-order ymd, dmy or mdy")
    if doubt and not proof:
        raise MedtrailError(f"{doubt}; give --date-order dmy or --date-order mdy")
    return next(iter(proof), "mdy")


def _date_part(value: Any) -> str:
    text = cell_text(value)
    return _TIME.sub("", " ".join(text.split())) if len(text) <= _LONGEST else ""


@lru_cache(maxsize=1 << 16)
def _readings(text: str) -> dict[str, date]:
    """Return the date that `text` is under each order, or under the key "" if the order does not matter."""
    if match := _NUMBERS.fullmatch(text):
        first, second, third = match.groups()
        if len(first) == 4:
            found = {"": _day(first, second, third)}
        else:
            found = {
                "dmy": _day(third, second, first),
                "mdy": _day(third, first, second),
                "ymd": _day(first, second, third),
            }
    else:
        found = {"": _unambiguous(text)}
    return {order: day for order, day in found.items() if day}


def _day(year: str, month: str, day: str) -> date | None:
    number = int(year)
    if len(year) == 2:
        number += 2000 if 2000 + number <= date.today().year + 1 else 1900
    try:
        return date(number, int(month), int(day)) if len(year) in (2, 4) else None
    except ValueError:
        return None


def _unambiguous(text: str) -> date | None:
    if (match := _COMPACT.fullmatch(text)) and (day := _day(*match.groups())):
        return day
    if (match := _SERIAL.fullmatch(text)) and int(match[1]) >= _FIRST_SERIAL:
        return _EXCEL_DAY_ZERO + timedelta(days=int(match[1]))
    if match := _EPOCH.fullmatch(text):  # as pandas writes dates in JSON
        return datetime.fromtimestamp(int(match[1]), UTC).date()
    return _with_month_name(text) if re.search("[A-Za-z]{3}", text) else None


def _with_month_name(text: str) -> date | None:
    from dateutil import parser

    try:  # with two defaults, so that a missing day or year is not made up
        first, second = (parser.parse(text, default=datetime(n + 2000, n, n), ignoretz=True) for n in (1, 3))
    except (ValueError, OverflowError):
        return None
    return first.date() if first == second else None
