"""The tables of OMOP, MIMIC and Clarity."""

import random
import textwrap
from datetime import date

import pytest

from medtrail.errors import MedtrailError
from medtrail.reading.notes import notes_in
from medtrail.reading.tables import table_of
from medtrail.records import NOTE_LIMIT, Note

CHUNKS = "NOTE_ID,CONTACT_DATE_REAL,LINE,NOTE_CSN_ID,CONTACT_DATE,NOTE_TEXT\n"


@pytest.mark.parametrize("case", [str.lower, str.upper])
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("note_id,person_id,note_date,note_datetime,note_title,note_text", "5,007,2150-03-04,,Title,Words"),
        ("row_id,subject_id,hadm_id,chartdate,charttime,storetime,iserror,text", "5,007,9,2150-03-04,,,,Words"),
        ("note_id,subject_id,note_seq,charttime,storetime,text", "5,007,2,2150-03-04 00:00:00,2150-03-09,Words"),
        ("note_id,pat_id,date_of_servic_dttm,crt_inst_local_dttm,line,note_text", "5,007,,2150-03-04 10:00,1,Words"),
    ],
    ids=["OMOP", "MIMIC-III", "MIMIC-IV", "Clarity"],
)
def test_columns_are_recognised(save, read, header, row, case):
    assert read(save("n.csv", f"{case(header)}\n{row}\n"))[0] == [Note("Words", "5", "007", date(2150, 3, 4))]


def test_notes_in_error_or_deleted_are_left_out_and_counted(save, read):
    rows = "1,,,,kept\n2,1.0,,,x\n3,0,2024-01-01 10:00,,x\n4,,NULL,Deleted,x\n5,0,NULL,Signed,kept\n"
    notes, log = read(save("n.csv", "ROW_ID,ISERROR,DELETE_INSTANT_DTTM,NOTE_STATUS,TEXT\n" + rows))
    assert [note.note_id for note in notes] == ["1", "5"]
    assert log.summary() == ["notes left out: 1 in error, 2 deleted"]


@pytest.mark.parametrize("space", ["", " "], ids=["space lost", "space kept"])
def test_shuffled_chunks_in_two_files_give_the_latest_version(save, read, space):
    text = " ".join(f"word{n}" for n in range(200))
    rows = [f"A,9999.01,{n},7,2024-01-01,old\n" for n in range(1, 40)] + ["B,66000,1,3,2024-01-03,short\n"] * 2
    *pieces, last = textwrap.wrap(text, 60)
    rows += [
        f"A,66000.01,{n},5,2024-01-02,{piece}\n" for n, piece in enumerate([*(p + space for p in pieces), last], 1)
    ]
    random.Random(0).shuffle(rows)
    notes, log = read(save("1.csv", CHUNKS + "".join(rows[:30])), save("2.csv", CHUNKS + "".join(rows[30:])))
    assert set(notes) == {Note(text, "A", "", date(2024, 1, 2)), Note("short", "B", "", date(2024, 1, 3))}
    assert log.summary() == ["notes left out: 1 replaced by a later version"]


@pytest.mark.parametrize(
    ("column", "old", "new"),
    [("NOTE_CSN_ID", 99, 100), ("NOTE_CSN_ID", "C99", "C100"), ("CONTACT_DATE", "12/30/2023", "1/2/2024")],
)
def test_other_marks_of_a_version(save, read, column, old, new):
    notes, _ = read(save("n.csv", f"NOTE_ID,{column},LINE,NOTE_TEXT\nA,{new},1,new\nA,{old},1,old\nA,{old},2,old\n"))
    assert [note.text for note in notes] == ["new"]


def test_rtf_is_read_after_its_chunks_are_joined(save, read):
    notes, _ = read(save("n.csv", "NOTE_ID,LINE,NOTE_TEXT\nA,2,r two}\nA,1,{\\rtf1 one\\pa\n"))
    assert notes[0].text == "one\ntwo"


def test_chunks_that_do_not_add_up(save, read):
    rows = "A1,1,5,one\nA1,3,5,three\nB1,1,5,this\nB1,1,5,that\nC1,1,5,one\nC1,2,5,two, unquoted\n"
    rows += "D1,1,5,one\nD1,2,,two\n"
    notes, log = read(save("n.csv", "NOTE_ID,LINE,NOTE_CSN_ID,NOTE_TEXT\n" + rows))
    assert [note.text for note in notes] == ["one three"]
    assert "lines are missing" in log.warnings[0]
    assert [unreadable.note_id for unreadable in log.unreadable()] == ["B1", "C1", "D1"]


def test_metadata_gives_patients_dates_and_deletions(save, read):
    rows = "".join(f"{note},1,{line},1,01/02/2020,x\n" for note in "123" for line in (1, 2))
    info = "NOTE_ID;PAT_ID;DATE_OF_SERVIC_DTTM;DELETE_INSTANT_DTTM\n1.0;Z01;3/25/2024 9:00;\n2;Z02;;4/1/2024\n"
    notes, log = read(save("text.csv", CHUNKS + rows), metadata=save("info.csv", info), date_order="mdy")
    assert notes == [Note("x x", "1", "Z01", date(2024, 3, 25)), Note("x x", "3", "", date(2020, 1, 2))]
    assert log.left_out == {"deleted": 1}
    assert "line 6: the note's id is not in" in log.warnings[0]


def test_metadata_of_files_in_the_same_folder(tmp_path, save, read):
    save("a.txt", "one"), save("sub/b.txt", "two"), save("c.txt", "three")
    notes, log = read(tmp_path, metadata=save("info.csv", "file,mrn\na,01\nb.txt,02\nc,03\nc,04\n"))
    assert [(note.note_id, note.patient_id) for note in notes] == [("a.txt", "01"), ("c.txt", ""), ("sub/b.txt", "02")]
    assert "several patients" in log.warnings[0]


@pytest.mark.parametrize(("info", "option"), [("key,mrn\n1,2\n", "--id-column"), ("note_id,who\n1,2\n", "--patient")])
def test_metadata_that_cannot_be_joined_is_refused(save, read, info, option):
    with pytest.raises(MedtrailError, match=f"info.csv: .*{option}"):
        read(save("n.csv", "note_id,text\n1,x\n"), metadata=save("info.csv", info))


def test_repeated_ids_are_warned_of_and_all_read(save, read):
    notes, log = read(save("1.csv", "note_id,text\n7,a\n8,b\n"), save("2.jsonl", [{"note_id": 7, "text": "c"}]))
    assert len(notes) == 3
    assert log.warnings[0].startswith("note id '7': repeated")


def test_rows_in_memory_follow_the_same_rules():
    rows = [(1.0, 2, float("nan"), "two</b>"), (1.0, 1, None, "<b>one"), (2.0, 1, 1, "wrong")]
    columns = ["NOTE_ID", "LINE", "ISERROR", "NOTE_TEXT"]
    table = table_of([dict(zip(columns, row, strict=True)) for row in rows], columns)
    assert list(notes_in(table)) == [Note("one two", "1")]


def test_a_note_past_the_limit_is_an_error_where_there_is_no_log():
    with pytest.raises(MedtrailError, match="row 1: longer than the limit of 20,000,000 characters"):
        list(notes_in(table_of([{"text": "x" * (NOTE_LIMIT + 1)}], ["text"])))
