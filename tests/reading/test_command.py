"""From a file as it was exported to the rows of `medtrail extract`."""

import io
import json
import re
import sqlite3
import subprocess
import sys
import textwrap
from contextlib import closing

import pytest

from medtrail.cli.main import main

CLEAN = """\
History: She was seen in clinic today for a review of her blood pressure. Lisinopril was stopped because of a dry \
cough. She continues to take metformin twice a day. We started amlodipine 5 mg daily.

STOP taking:
naproxen
ibuprofen

CONTINUE taking:
omeprazole
"""
EVENTS = [
    ("lisinopril", "stop", "adverse_event"),
    ("metformin", "continue", ""),
    ("amlodipine", "start", ""),
    ("naproxen", "stop", "unknown"),
    ("ibuprofen", "stop", "unknown"),
    ("omeprazole", "continue", ""),
]


@pytest.fixture
def extract(capsys):
    """Run the command, check its exit status, and give its rows and its standard error."""

    def run(*arguments, status=0):
        assert main(["extract", "--format", "jsonl", *map(str, arguments)]) == status
        out, err = capsys.readouterr()
        return [json.loads(line) for line in out.splitlines()], err

    return run


def wrapped(width, line_end="\n"):
    return line_end.join(piece for line in CLEAN.splitlines() for piece in textwrap.wrap(line, width) or [""])


EXPORTED = {
    "clean": CLEAN,
    "wrapped at 40": wrapped(40),
    "wrapped at 72, with CRLF": wrapped(72, "\r\n"),
    "flattened": CLEAN.replace("\n", "  "),
    "wrapped and flattened": wrapped(60, "   "),
    "capitals": CLEAN.upper(),
    "no-break spaces": CLEAN.replace(" ", "\xa0"),
    "MIMIC-III marks": CLEAN.replace("She", "Ms. [**Known lastname 12**]").replace("ped", "ped on [**2150-3-4**]"),
    "MIMIC-IV marks": CLEAN.replace("She", "Ms. ___").replace("ped", "ped on ___ by Dr. ___"),
    "HTML": re.sub(r"(.*)\n", r"<p>\1</p>", CLEAN),
    "RTF": "{\\rtf1 " + CLEAN.replace("\n", "\\par ") + "}",
}


@pytest.mark.parametrize("form", EXPORTED)
def test_exported_text_gives_the_events_of_clean_text(save, extract, form):
    rows, _ = extract(save("n.jsonl", [{"text": EXPORTED[form]}]))
    assert [(row["drug"], row["event"], row["reason"]) for row in rows] == EVENTS


def test_line_breaks_in_a_quoted_cell(save, extract):
    text = 'Said "dizzy", so\r\nwe stopped terazosin.'
    table = 'ROW_ID,SUBJECT_ID,TEXT\r\n1,007,"Said ""dizzy"", so\r\nwe stopped terazosin."\r\n2,8,Takes digoxin.\r\n'
    (first, second), _ = extract(save("NOTEEVENTS.csv.gz", table))
    assert (first["patient_id"], first["event"], second["note_id"]) == ("007", "stop", "2")
    assert text[first["start"] : first["end"]] == "terazosin"


def test_empty_notes(save, extract):
    rows, _ = extract(save("n.jsonl", [{"text": text} for text in ("", " \n", None, "Takes digoxin.")]))
    assert [(row["note_id"], row["drug"]) for row in rows] == [("n.jsonl:4", "digoxin")]


def test_the_user_s_own_terms(save, extract):
    terms = save("terms.csv", "Term;Kind\nVomistop;drug\nOne to Ten;supplement\n", "utf-16")
    rows, _ = extract("--vocabulary", terms, "--text", "Started VOMISTOP. Takes One to Ten daily.")
    assert [(row["kind"], row["event"]) for row in rows] == [("drug", "start"), ("supplement", "continue")]


def test_a_table_on_standard_input_with_an_unreadable_row(extract, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"note_id,text\n1,a,b\n2,Takes digoxin.\n")))
    rows, told = extract("-", status=1)
    assert [row["note_id"] for row in rows] == ["2"]
    assert "could not read 1 note: stdin, line 2: 3 fields" in told


def test_a_query_in_a_file(tmp_path, save, extract):
    with closing(sqlite3.connect(tmp_path / "n.db")) as connection:
        connection.execute("CREATE TABLE notes AS SELECT 'Takes digoxin.' AS words, '03/04/2024' AS seen")
    database = ["--database", f"sqlite:///{tmp_path}/n.db", "--query", save("q.sql", "SELECT * FROM notes;", "utf-16")]
    rows, _ = extract(*database, "--text-column", "WORDS", "--date-column", "seen", "--date-order", "DMY")
    assert [row["note_date"] for row in rows] == ["2024-04-03"]


@pytest.mark.parametrize("argument", ["x://user:secret@host/notes", "--db=x://user:secret@host/notes"])
def test_a_misplaced_url_keeps_its_password(argument):
    result = subprocess.run([sys.executable, "-m", "medtrail", "extract", argument], capture_output=True, text=True)
    assert result.returncode == 2
    assert "user:***@host" in result.stderr


def test_plain_formats_load_no_heavy_library(save):
    paths = [save("a.txt", "x"), save("a.csv", "text,date\nx,2024-01-02\n"), save("a.jsonl", [{"text": "x"}])]
    script = "import sys; from medtrail.reading.notes import *; list(read_notes(sys.argv[1:])); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, *paths], text=True).split()
    assert {"pyarrow", "openpyxl", "sqlalchemy", "pypdf", "mammoth", "dateutil"}.isdisjoint(loaded)
