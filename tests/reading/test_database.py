import sqlite3
from contextlib import closing
from datetime import date

import psycopg
import pytest

from medtrail.errors import MedtrailError
from medtrail.reading.notes import Query, read_notes
from medtrail.reading.passwords import without_password
from medtrail.records import Note

SETUP = [
    "CREATE TABLE note (note_id integer, person_id text, note_date date, note_text text)",
    "INSERT INTO note VALUES (1, '007', '2024-03-04', '5% cream: stopped'), (2, NULL, NULL, NULL)",
]


@pytest.fixture
def sqlite_url(tmp_path):
    with closing(sqlite3.connect(tmp_path / "my notes.db")) as connection:
        connection.executescript(";".join(SETUP))
    return f"sqlite:///{tmp_path}/my notes.db"


@pytest.fixture(params=["sqlite_url", "postgres_url"])
def url(request):
    url = request.getfixturevalue(request.param)
    if request.param == "postgres_url":
        with psycopg.connect(url) as connection:
            connection.execute(";".join(SETUP))
    return url


def test_query(url, read):
    notes, _ = read(Query(url, "SELECT * FROM note WHERE note_id = 2 OR note_text LIKE '5% cream: s%' ORDER BY 1;\n"))
    assert notes == [Note("5% cream: stopped", "1", "007", date(2024, 3, 4)), Note("", "2")]


def test_dates_as_text_are_read_one_way(url, read):
    notes, _ = read(Query(url, "SELECT '' AS text, '03/04/2024' AS note_date UNION SELECT '', '25/04/2024' ORDER BY 2"))
    assert notes[0].note_date == date(2024, 4, 3)


def test_a_query_cannot_change_the_database(url, read):
    with pytest.raises(MedtrailError):
        read(Query(url, "DELETE FROM note RETURNING *"))
    assert len(read(Query(url, "SELECT * FROM note"))[0]) == 2


def test_a_wrong_query_gives_one_line(url, read):
    with pytest.raises(MedtrailError, match=r"\A[^\n]*missing[^\n]*\Z"):
        read(Query(url, "SELECT * FROM missing"))


def test_rows_are_streamed(url):
    endless = "WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n) SELECT id, 'words' AS text FROM n"
    assert next(iter(read_notes(Query(url, endless)))) == Note("words", "1")


def test_blobs_and_broken_text(sqlite_url, read):
    values = "(CAST('{\\rtf1 one}' AS blob)), (x'89504e47'), (CAST(x'74ff6f' AS text))"
    notes, log = read(Query(sqlite_url, f"WITH blobs(text) AS (VALUES {values}) SELECT * FROM blobs"))
    assert [note.text for note in notes] == ["one", "t\ufffdo"]
    assert [unreadable.note_id for unreadable in log.unreadable()] == ["2"]


def test_a_missing_sqlite_file_is_not_made(tmp_path, read):
    with pytest.raises(MedtrailError, match="no such SQLite file"):
        read(Query(f"sqlite:///{tmp_path}/missing.db", "SELECT 1"))
    assert not list(tmp_path.iterdir())


def test_errors_quote_no_note(postgres_url, read):
    with pytest.raises(MedtrailError, match="failed on a value") as raised:
        read(Query(postgres_url, "SELECT CAST(text AS integer) AS text FROM (VALUES ('warfarin'), ('1')) AS n(text)"))
    assert "warfarin" not in str(raised.value)


def test_no_message_holds_the_password(postgres_url, read):
    _, log = read(Query(postgres_url, "SELECT '\\x89504e47'::bytea AS text"))
    messages = log.summary()
    wrong = postgres_url.replace("secret-of", "secret@of")
    for url in (wrong, postgres_url.replace("://", ":"), postgres_url.partition("@")[0], f"x{postgres_url}"):
        with pytest.raises(MedtrailError) as raised:
            read(Query(url, "SELECT 1"))
        messages.append(str(raised.value))
    assert "authentication failed" in messages[1]
    assert not [message for message in messages if "secret" in message or "the-tests" in message]


@pytest.mark.parametrize("text", ["--database=x://u:p@ss/w@h/d", "x://h/d?password=ss", "x:///?odbc_connect=PWD%3Dss"])
def test_masking(text):
    assert "ss" not in without_password(text).replace("password", "")
