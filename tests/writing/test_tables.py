import csv
import io
import json
import pickle
from dataclasses import asdict

import openpyxl
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from medtrail.errors import MedtrailError
from medtrail.formulas import guard, unguard
from medtrail.reading.tables import read_table
from medtrail.records import MENTION_COLUMNS, Note
from medtrail.writing import workbook
from medtrail.writing.choice import make_format
from medtrail.writing.formats import QUOTING_COLUMNS
from medtrail.writing.tables import TABLE_FORMATS, print_rows, write_table

FORMULAS = ["=1+1", "+1 tab", "- stop aspirin", "@SUM(A1)", " =1", "\t=1", "'=1", "-1+1", "{=1}"]
AWKWARD = [
    *FORMULAS,
    "007",
    "1E5",
    "-12",
    'a "b", c',
    "a\nb",
    "a\r\nb",
    "é 😀",
    "<r>x</r>",
    "_x0041_",
    "a\x01b",
    "#N/A",
]


def table(extension, quotes=True):
    return make_format(extension, None, quotes, None)


@settings(derandomize=True, max_examples=300)
@given(st.text("'=+-@ \t\r\n\",a1"))
def test_a_csv_cell_is_no_formula_and_reads_back_exactly(text):
    file = io.StringIO(newline="")
    print_rows(file, {"text": str, "n": int}, [(text, 1)], "csv")
    cell = list(csv.reader(io.StringIO(file.getvalue(), newline="")))[1][0]
    assert unguard(cell) == text
    assert cell.lstrip()[:1] not in list("=+-@") or cell[1:].isdigit()


def test_plain_text_and_negative_ids_are_not_guarded():
    assert [guard(text) for text in ("aspirin", "'tis", "-12", "")] == ["aspirin", "'tis", "-12", ""]


def test_a_workbook_holds_text_and_never_a_formula(tmp_path):
    write_table(tmp_path / "out.xlsx", {"text": str}, [[text] for text in FORMULAS])
    cells = [row[0] for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows(min_row=2)]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in FORMULAS]


@pytest.mark.parametrize("extension", TABLE_FORMATS)
def test_awkward_text_reads_back_exactly(tmp_path, extension):
    path = tmp_path / f"out.{extension}"
    write_table(path, {"text": str, "number": int}, [(text, 1) for text in AWKWARD])
    cells = [row.get("text") for row in read_table(path)]
    assert (list(map(unguard, cells)) if extension in ("csv", "tsv") else cells) == AWKWARD


def test_json_lines_and_parquet_keep_the_types(tmp_path, mention, save):
    note = Note("Stop Lasix.", "007")
    row = mention(note, "Lasix", confidence=None)
    assert json.loads(save(table("jsonl"), tmp_path / "a", (note, [row])).read_text()) == asdict(row)
    assert pq.read_table(save(table("parquet"), tmp_path / "b", (note, []), (note, [row]))).to_pylist() == [asdict(row)]


@pytest.mark.parametrize("extension", ["csv", "tsv", "parquet", "xlsx"])
@pytest.mark.parametrize("quotes", [True, False])
def test_a_table_with_no_rows_has_its_columns(tmp_path, save, extension, quotes):
    path = save(table(extension, quotes), tmp_path / f"out.{extension}")
    assert read_table(path).columns == tuple(name for name in MENTION_COLUMNS if quotes or name not in QUOTING_COLUMNS)


@pytest.mark.parametrize("name", [*TABLE_FORMATS, "table", "fhir", "brat", "label-studio"])
def test_a_format_in_use_can_be_sent_to_a_worker(mention, name):
    note, original = Note("Stop Lasix."), table(name)
    (row,) = original.rows(note, [mention(note, "Lasix")])
    assert original.line(row) == pickle.loads(pickle.dumps(original)).line(row)


def test_too_many_rows_for_a_sheet_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "ROW_LIMIT", 2)
    with pytest.raises(MedtrailError, match=r"write \.parquet"):
        write_table(tmp_path / "out.xlsx", {"number": int}, [[1], [2], [3]])
    assert not list(tmp_path.iterdir())
