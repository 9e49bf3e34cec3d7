from datetime import date

import pytest

from medtrail.errors import MedtrailError
from medtrail.reading.notes import ReadOptions, notes_in
from medtrail.reading.tables import table_of


def dates_of(*values, **options):
    table = table_of([{"text": "", "note_date": value} for value in values], ["text", "note_date"])
    return [note.note_date for note in notes_in(table, ReadOptions(**options))]


@pytest.mark.parametrize(
    "value",
    [
        "2024-03-25",
        "2024/3/25 23:59:59.1234567",
        "2024-03-25T23:30:00-08:00",
        "3/25/2024 1:05 PM",
        "25.03.2024",
        "25/03/24",
        "25-MAR-24",
        "25-MAR-24 01.05.00.000000 PM",
        "25MAR2024:13:05:00",
        "Monday, March 25th, 2024",
        "20240325",
        "202403251305",
        20240325,
        45376,
        45376.5,
        1711324800000,
    ],
)
def test_spellings(value):
    assert dates_of(value) == [date(2024, 3, 25)]


@pytest.mark.parametrize(("proof", "first"), [("25/03/2024", date(2024, 4, 3)), ("03/25/2024", date(2024, 3, 4))])
def test_a_late_row_settles_the_order_for_all(proof, first):
    assert dates_of(*["03/04/2024"] * 2000, proof)[0] == first


def test_doubt_names_the_option():
    with pytest.raises(MedtrailError, match=r"row 1: day and month cannot be told apart.*--date-order"):
        dates_of("03/04/2024", "05/06/2024")
    assert dates_of("03/04/2024", date_order="dmy") == [date(2024, 4, 3)]
    assert dates_of("04/04/2024") == [date(2024, 4, 4)]


def test_mixed_orders_are_refused():
    with pytest.raises(MedtrailError, match="mixes day-first"):
        dates_of("25/03/2024", "03/25/2024")
    with pytest.raises(MedtrailError, match="cannot be read with --date-order mdy"):
        dates_of("25/03/2024", date_order="mdy")


@pytest.mark.parametrize("value", ["March 2024", "2024-02-30", "2024", "soon"])
def test_no_day_is_made_up(save, read, value):
    notes, log = read(save("n.csv", f"text,note_date\na,{value}\nb,NULL\nc,\n"))
    assert [note.note_date for note in notes] == [None] * 3
    assert log.warnings[0].endswith("line 2: note_date is not a whole date, and was not used")


def test_a_short_year_may_come_first():
    with pytest.raises(MedtrailError, match="day and year cannot be told apart"):
        dates_of("24-03-25")
    assert dates_of("24-03-25", date_order="ymd") == dates_of("03-25-24") == [date(2024, 3, 25)]
