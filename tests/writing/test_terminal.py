import io

from medtrail.records import Note
from medtrail.writing.formats import ReadableTable
from medtrail.writing.terminal import print_table


class Terminal(io.StringIO):
    def isatty(self):
        return True


def shown(file, note, *mentions):
    table = ReadableTable()
    table.show(file, map(table.line, table.rows(note, mentions)))
    return file.getvalue().splitlines()


def test_the_table_says_what_was_stopped_and_why(mention):
    note = Note("Lisinopril was\nstopped for cough.", "n1")
    assert shown(io.StringIO(), note, mention(note, "Lisinopril", "stop", "adverse_event", reason_text="cough")) == [
        "note  drug        status        event  reason                sentence",
        "----  ----------  ------------  -----  --------------------  ---------------------------------",
        "n1    lisinopril  discontinued  stop   adverse_event: cough  Lisinopril was stopped for cough.",
    ]


def test_a_long_sentence_is_cut_around_the_name(mention):
    note = Note("word " * 100 + "stop Lasix now " + "word " * 100)
    line = shown(io.StringIO(), note, mention(note, "Lasix"))[-1]
    assert "stop Lasix now" in line
    assert len(line) < 150


def test_a_narrow_terminal_loses_the_sentence_and_keeps_the_reason(mention, monkeypatch):
    monkeypatch.setenv("COLUMNS", "70")
    note = Note("Lisinopril was stopped for cough.", "n1")
    lines = shown(Terminal(), note, mention(note, "Lisinopril", "stop", "adverse_event", reason_text="cough"))
    assert lines[-1].endswith("adverse_event: cough")


def test_control_characters_cannot_command_the_terminal():
    file = io.StringIO()
    print_table(["id", "text"], [["\x1b[2J\x9b", "a\x07\r\u202eb"]], file)
    assert all(line.isprintable() for line in file.getvalue().split("\n"))


def test_a_terminal_that_lacks_a_character_still_gets_the_row():
    file = io.TextIOWrapper(io.BytesIO(), "ascii")
    assert print_table(["text"], [["25 µg"]], file) == 1
    file.seek(0)
    assert file.read().endswith("25 ?g\n")
