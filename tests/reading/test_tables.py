import csv
import io
import json
from datetime import date, datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from medtrail.errors import MedtrailError
from medtrail.reading import files
from medtrail.reading.tables import read_table, workbook
from medtrail.records import Note

HEADER = ["note_id", "patient_id", "note_date", "text"]
ROWS = [
    ["1", "007", "2024-03-25", 'Said "dizzy", so\r\nwe stopped it; café | tea.'],
    ["2", "NA", "2024-04-02", " Takes 50 µg – daily."],
]
NOTES = [Note(text, note_id, patient, date.fromisoformat(day)) for note_id, patient, day, text in ROWS]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
SEEDED = settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


def delimited(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def save_workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("name", ["notes.csv", "NOTES.TSV.gz", "export.txt"])
def test_separators_encodings_and_names(save, read, name, separator, encoding):
    notes, log = read(save(name, delimited([HEADER, *ROWS], delimiter=separator), encoding))
    assert (notes, log.summary()) == (NOTES, [])


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(delimited([["Notes"], ["Run on", "1 May"], [], HEADER, *ROWS]), id="title"),
        pytest.param(delimited([HEADER, [], ROWS[0], [""] * 4, ROWS[1], []]), id="empty rows"),
        pytest.param(delimited([[" Note ID ", "Patient-Id", "NOTEDATE", "Text"], *ROWS]), id="spelling of names"),
        pytest.param("sep=;\n" + delimited([HEADER, *ROWS], delimiter=";"), id="sep line"),
        pytest.param(delimited([HEADER, ["--"] * 4, *ROWS, ["(2 rows affected)"]]), id="SQL client"),
        pytest.param(delimited([HEADER, ROWS[0], HEADER, ROWS[1]]), id="joined files"),
        pytest.param(delimited([["", *HEADER], *([n, *row, ""] for n, row in enumerate(ROWS))]), id="index column"),
        pytest.param(delimited([HEADER, *ROWS], doublequote=False, escapechar="\\"), id="Spark's quotes"),
    ],
)
def test_csv_as_people_save_it(save, read, content):
    notes, log = read(save("notes.csv", content))
    assert (notes, log.summary()) == (NOTES, [])


@SEEDED
@given(st.lists(st.text("ab ,;|\t\"'\\\r\n-é😀", max_size=12), min_size=1, max_size=5), st.sampled_from(",;\t|"))
def test_any_cell_comes_back(save, texts, separator):
    path = save("t.csv", delimited([["note_id", "text"], *enumerate(texts)], delimiter=separator))
    assert [row.get("text") for row in read_table(path, expect=HEADER)] == texts


@SEEDED
@given(st.sampled_from(["csv", "jsonl", "json", "txt", "rtf", "html"]), st.data())
def test_any_content_gives_notes_or_a_plain_error(save, read, suffix, data):
    scraps = ["note_id,line,text\n", '{"text":', "{\\rtf1", "<p>", "</p>", "<![", *'1,"\n\r{}[]\\\0é']
    try:
        notes, log = read(save(f"t.{suffix}", "".join(data.draw(st.lists(st.sampled_from(scraps), max_size=14)))))
    except MedtrailError as error:
        assert str(error).isprintable()
    else:
        assert len(notes) == log.read_count


def test_field_of_megabytes(save, read):
    text = "A line, of text.\n" * 200_000
    assert read(save("big.csv", delimited([["text"], [text]])))[0] == [Note(text, "big.csv:1")]


def test_encoding_that_shows_late(save, read):
    notes, _ = read(save("late.csv", "note_id,text\n" + f"1,{'x' * 300_000}\n" + "2,50 µg\n", "cp1252"))
    assert notes[1].text == "50 µg"


def test_wrong_encoding_is_warned_of(save, read):
    _, log = read(save("n.csv", "text\n50 µg\n", "cp1252"), encoding="utf-8")
    assert "--encoding" in log.warnings[0]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('2,"Said "dizzy" today\nWarfarin\nwas stopped"\n', "seems to run to line 5"),
        ('2,"Warfarin is never closed\n', "quotation mark"),
        ("2,Warfarin, aspirin\n", "3 fields under a header of 2"),
    ],
)
def test_damaged_row_is_listed_once_and_the_rest_are_read(save, read, row, cause):
    notes, log = read(save("n.csv", f'note_id,text\n1,first\n{row}3,"last"\n'))
    assert [note.text for note in notes] == ["first", "last"]
    (unreadable,) = log.unreadable()
    assert (unreadable.note_id, unreadable.place[-13:]) == ("2", "n.csv, line 3")
    assert cause in unreadable.cause


@pytest.mark.parametrize("content", ["note_id,text\n1,Stopped\nwarfarin\n", "n1,Stopped warfarin\nn2,Takes it\n"])
def test_messages_never_quote_a_note(save, read, content):
    try:
        told = list(read(save("n.csv", content))[1].unreadable())
    except MedtrailError as error:
        told = [error]
    assert told
    assert "warfarin" not in str(told)


def test_missing_text_column_names_the_columns_and_the_option(save, read):
    path = save("n.csv", "Note ID,Free words\n1,x\n")
    with pytest.raises(MedtrailError, match="no text column among Note ID, Free words; name it with --text-column"):
        read(path)
    assert read(path, text_column="free_words")[0] == [Note("x", "1")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("n.jsonl", RECORDS),
        ("n.ndjson.gz", RECORDS),
        ("n.json", json.dumps(RECORDS)),
        ("n.json", json.dumps(RECORDS, indent=2)),
        ("no-extension", RECORDS),
    ],
)
def test_json(save, read, name, content):
    assert read(save(name, content))[0] == NOTES


def test_damaged_json_lines_are_listed(save, read):
    notes, log = read(save("n.jsonl", '{"text": "a"}\n{"text": "cut\n7\n{"text": ["b"]}\n{"text": "\\ud800"}\n'))
    assert [note.text for note in notes] == ["a", "\ufffd"]
    assert [unreadable.place[-6:] for unreadable in log.unreadable()] == ["line 2", "line 3", "line 4"]


def test_parquet_with_typed_columns(tmp_path, read):
    times = pa.array([datetime(2024, 3, 25, 23, 59), None], pa.timestamp("ns"))
    columns = {"note_id": [1.0, 2.0], "person_id": [2**62, None], "note_datetime": times, "note_text": [b"a", None]}
    pq.write_table(pa.table(columns), tmp_path / "n.parquet")
    assert read(tmp_path / "n.parquet")[0] == [Note("a", "1", str(2**62), date(2024, 3, 25)), Note("", "2")]


def test_partitioned_parquet_keeps_the_columns_in_its_folder_names(tmp_path, read):
    pq.write_to_dataset(pa.Table.from_pylist(RECORDS), tmp_path, partition_cols=["patient_id", "note_date"])
    (tmp_path / "_SUCCESS").touch()
    assert read(tmp_path)[0] == NOTES


def test_workbook_finds_the_sheets_of_notes(tmp_path, read):
    path = save_workbook(
        tmp_path / "n.xlsx",
        patients=[["patient_id", "mrn", "date", "id", "visit_date"], [1, 2, 3, 4, 5]],
        first=[["Notes of 2024"], [], HEADER, [1, "007", datetime(2024, 3, 25), "one_x000D_\ntwo"]],
        second=[[name.upper() for name in reversed(HEADER)], ["=stopped it", "2024-04-02", 8, 2]],
        odd=[["text"], ["three"]],
    )
    notes, log = read(path)
    assert notes == [Note("one\r\ntwo", "1", "007", date(2024, 3, 25)), Note("=stopped it", "2", "8", date(2024, 4, 2))]
    assert "but not odd" in log.warnings[0]


def test_what_excel_has_damaged_is_warned_of(tmp_path, read):
    rows = [["patient_id", "text"], ["1.23457E+11", "x" * 32_767]]
    cut, rounded = read(save_workbook(tmp_path / "n.xlsx", notes=rows))[1].warnings
    assert "row 2: the text has exactly 32,767 characters" in cut
    assert "rounded" in rounded


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("n.parquet", b"PAR1 and no more", "not a Parquet file"),
        ("n.xlsx", b"PK\x03\x04 and no more", "not an xlsx workbook"),
        ("n.xlsx", b"\xd0\xcf\x11\xe0", "password-protected"),
        ("n.csv", b"\x1f\x8b\x08\x00", "gzip data is damaged"),
        ("n.csv", b"", "it is empty"),
        ("n.json", b'[{"text": ', "line 1: not valid JSON"),
    ],
)
def test_damaged_file_is_refused(save, read, name, content, cause):
    with pytest.raises(MedtrailError, match=f"{name}.*{cause}"):
        read(save(name, content))


def test_limits_on_unpacking(tmp_path, save, read, monkeypatch):
    monkeypatch.setattr(files, "ROW_LIMIT", 1000)
    monkeypatch.setattr(workbook, "WHOLE_FILE_LIMIT", 1000)
    for path in (save("n.csv.gz", "text\n" + "x" * 2000), save_workbook(tmp_path / "n.xlsx", notes=[["text"]])):
        with pytest.raises(MedtrailError, match="limit of 1,000"):
            read(path)


def test_a_short_row_is_warned_of(save, read):
    _, log = read(save("n.csv", "note_id,text,patient_id\n1,Stopped\nit,007\n"))
    assert "line 2 and 1 more: the row has too few fields" in log.warnings[0]
