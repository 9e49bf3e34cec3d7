"""`medtrail timeline --orders`."""

import pytest

STOPPED = ("2024-01-10 start!", "2024-03-01 stop!")
RESTARTED = (*STOPPED, "2024-08-01 restart!")
ONLY, ACTIVE = "stop_only_in_notes", "order_still_active"


@pytest.fixture
def compare(command, mention_file, story, tmp_path):
    def with_orders(lines, orders, *options, header="patient_id,drug,start,end"):
        (tmp_path / "orders.csv").write_text("\n".join([header, *orders]))
        output = tmp_path / "out.csv"
        return command(
            "timeline", mention_file(story(*lines)), "--orders", tmp_path / "orders.csv", "-o", output, *options
        )

    return with_orders


@pytest.mark.parametrize(
    ("lines", "orders", "expected"),
    [
        (STOPPED, ["p1,lisinopril,2024-01-10,2024-03-01"], []),
        (STOPPED, ["p1,Zestril 10 MG Oral Tablet,2024-01-08,2024-03-04"], []),
        (STOPPED, ["p1,29046,2024-01-10,2024-02-09", "p1,LISINOPRIL,2024-02-09,2024-03-01"], []),
        (STOPPED, ["p1,lisinopril,,2024-03-01"], []),
        (STOPPED, ["p1,lisinopril,2024-01-10,"], [ONLY, ACTIVE]),
        (STOPPED, ["p1,lisinopril,2024-01-10,2024-12-31"], [ACTIVE]),
        (STOPPED, ["p1,lisinopril,2024-01-10,2024-03-01", "p1,lisinopril,2024-05-01,"], [ACTIVE]),
        (STOPPED, ["p1,metformin,2024-01-10,", "p2,lisinopril,2024-01-10,2024-03-01"], [ONLY]),
        (STOPPED, ["p1,lisinopril,2019-01-10,2019-03-01"], [ONLY]),
        (RESTARTED, ["p1,lisinopril,2024-01-10,2024-03-01", "p1,lisinopril,2024-07-30,"], []),
        (("2024-01-10 start!", "2024-03-01 hold!"), ["p1,lisinopril,2024-01-10,"], []),
        (("2024-03-01 stop!",), ["p1,lisinopril,2021-01-10,2024-03-01"], []),
        (("2024-03-01 stop! losartan",), ["p1,Losartan Potassium 50 mg,2021-01-10,2024-03-01"], []),
    ],
)
def test_findings(compare, rows_of, tmp_path, lines, orders, expected):
    assert compare(lines, orders)[0] == 0
    assert [row["finding"] for row in rows_of(tmp_path / "out.csv.discrepancies.csv")] == expected
    assert [name for row in rows_of(tmp_path / "out.csv") for name in (ONLY, ACTIVE) if row[name] == "true"] == expected


def test_each_episode_gets_its_own_orders(compare, rows_of, tmp_path):
    orders = ["p1;29046.0;10.01.2024;01.03.2024", "p1;29046;30.07.2024;"]
    compare(RESTARTED, orders, header="Person ID;RxCUI;Start Date;End Date")
    dates = [(row["order_start"], row["order_end"]) for row in rows_of(tmp_path / "out.csv")]
    assert dates == [("2024-01-10", "2024-03-01"), ("2024-07-30", "")]


def test_doubtful_orders_are_told_of(compare):
    _, messages = compare(STOPPED, ["P-1,314076,2024-01-10,", "P-1,lisinopril,2024-01-10,2023-01-01"])
    for words in ("line 2: this order's drug is no name", "line 3: this order ends before", "none of its patient ids"):
        assert words in messages


def test_a_missing_column_is_named(compare):
    status, message = compare(STOPPED, ["p1,lisinopril,2024-01-10"], header="patient_id,drug,start")
    assert status == 2 and "no end column" in message


def test_an_old_list_does_not_outlive_its_output(compare, command, tmp_path):
    compare(STOPPED, ["p1,lisinopril,2024-01-10,"], "--format", "omop")
    assert (tmp_path / "out.csv.discrepancies.csv").exists()
    command("timeline", tmp_path / "mentions.csv", "-o", tmp_path / "out.csv")
    assert [path.name for path in tmp_path.glob("out*")] == ["out.csv"]
