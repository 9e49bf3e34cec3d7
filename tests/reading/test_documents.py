import base64
import gzip
import io

import docx
import fpdf
import pytest
from PIL import Image

from medtrail.errors import MedtrailError
from medtrail.reading import documents
from medtrail.reading.documents.markup import plain_text
from medtrail.reading.notes import read_notes
from medtrail.records import Note

LINES = ["STOP taking:", "naproxen 50 µg", "ginkgo"]
TEXT = "\n".join(LINES)
RTF = r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}{\b STOP} taking:\par naproxen 50 \'b5g\par ginkgo}"
HTML = "<html><title>Aspirin</title><p><b>STOP</b>\n taking:<ul><li>naproxen 50&nbsp;&micro;g<li>ginkgo</ul></html>"


def word_file(lines=LINES, table=()):
    document, file = docx.Document(), io.BytesIO()
    for line in lines:
        document.add_paragraph(line)
    if table:
        for row, texts in zip(document.add_table(len(table), len(table[0])).rows, table, strict=True):
            for cell, text in zip(row.cells, texts, strict=True):
                cell.text = text
    document.save(file)
    return file.getvalue()


def pdf_file(*pages, password=None):
    """A page that is None is a scan."""
    document = fpdf.FPDF()
    document.set_font("helvetica")
    if password:
        document.set_encryption(password, password)
    for text in pages:
        document.add_page()
        document.multi_cell(0, text=text) if text else document.image(Image.new("L", (8, 8)))
    return bytes(document.output())


FORMATS = {"txt": TEXT.encode(), "rtf": RTF.encode(), "html": HTML.encode(), "docx": word_file(), "pdf": pdf_file(TEXT)}


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_format_as_a_file(save, read, suffix):
    for name in (f"a.{suffix}", f"A.{suffix.upper()}.gz", "misnamed.txt"):
        assert read(save(name, FORMATS[suffix]))[0] == [Note(TEXT, name)]


@pytest.mark.parametrize(
    "cell",
    [RTF, HTML, "0x" + RTF.encode().hex(), base64.b64encode(FORMATS["pdf"]).decode()],
    ids=["RTF", "HTML", "hexadecimal", "base64"],
)
def test_markup_and_blobs_in_a_cell(save, read, cell):
    assert read(save("n.jsonl", [{"text": cell}]))[0][0].text == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_text_keeps_its_line_ends_in_any_encoding(save, read, encoding):
    text = "  She’s off naproxen 50 µg.\r\nTakes ginkgo.\r\n"
    assert read(save("a.txt", text, encoding))[0][0].text == text


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("HR <55 and K >5, so <held>", "HR <55 and K >5, so <held>"),
        ("INR <normal\nso <b>stop</b> it", "INR <normal\nso stop it"),
        ("<p>one\ntwo</p>", "one\ntwo"),
        ("one<br>two<BR/><br>three", "one\ntwo\n\nthree"),
        ("<p>one</p>\n<p>two</p><p>&nbsp;</p><p>three</p>", "one\ntwo\n\nthree"),
        ("<ul><li>a<ul><li>b</ul><li>c</ul>after", "a\nb\nc\n\nafter"),
        ("<table><tr><td>a</td><td></td></tr><tr><td>b</td><td><p>c</p></td></tr></table>", "a\nb | c"),
        (r"{\rtf1 \u-10179?\u-8704? ok}", "😀 ok"),
    ],
)
def test_layout_of_markup(source, text):
    assert plain_text(source) == text


def test_word_keeps_blank_lines_and_table_rows(save, read):
    data = word_file(["a\tb", "", "c"], [["Drug", "Status"], ["naproxen", ""], ["ginkgo", "stopped"]])
    assert read(save("a.docx", data))[0][0].text == "a\tb\n\nc\nDrug | Status\nnaproxen\nginkgo | stopped"


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("scan.pdf", pdf_file(None), "no text layer"),
        ("locked.pdf", pdf_file(TEXT, password="x"), "password"),
        ("cut.pdf", FORMATS["pdf"][:200], "damaged"),
        ("cut.docx", FORMATS["docx"][:200], "damaged"),
        ("empty.docx", b"", "damaged"),
        ("cut.rtf", FORMATS["rtf"][:30], "cut short"),
        ("scan.tif", b"II*\0", "OCR"),
        ("old.doc", b"\xd0\xcf\x11\xe0", "save it as"),
        ("noise.txt", bytes(range(256)) * 4, "binary"),
        ("cut.txt", gzip.compress(b"words")[:-4], "gzip"),
        ("notes.zip", b"PK", "unpack"),
        ("notes.parquet", b"PAR1", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_listed_and_the_rest_are_read(tmp_path, save, read, name, data, cause):
    save(name, data), save("z.txt", "last")
    notes, log = read(tmp_path)
    (unreadable,) = log.unreadable()
    assert (notes, unreadable.note_id) == ([Note("last", "z.txt")], name)
    assert cause in unreadable.cause


def test_scanned_pages_among_others_are_warned_of(save, read):
    notes, log = read(save("a.pdf", pdf_file("one", None, "three")))
    assert notes[0].text.split() == ["one", "three"]
    assert "no text layer" in log.warnings[0]


def test_limit_on_unpacking(save, read, monkeypatch):
    monkeypatch.setattr(documents, "DOCUMENT_LIMIT", 50_000)
    monkeypatch.setattr(documents.docx, "DOCUMENT_LIMIT", 50_000)
    _, log = read(save("a.txt.gz", "x " * 50_000), save("b.docx", word_file(["x " * 50_000])))
    assert ["limit" in unreadable.cause for unreadable in log.unreadable()] == [True, True]


def test_a_folder_is_read_by_name_without_its_clutter(tmp_path, save):
    for name in ("b.txt", "a/2.txt", "a/visit.2024-03-01", ".DS_Store", "~$b.docx", "out/b.txt", "run.py"):
        save(name, "words")
    save("c.csv", "text\nwords\n"), save("patients.csv", "mrn\n1\n")
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    stream = read_notes(tmp_path)
    stream.ignore(tmp_path / "out")
    assert [note.note_id for note in stream] == ["a/2.txt", "a/visit.2024-03-01", "b.txt", "c.csv:1"]
    assert [warning.split(": ")[0] for warning in stream.log.warnings] == [
        str(tmp_path / name) for name in ("patients.csv", "run.py")
    ]


@pytest.mark.parametrize(
    "text", ["Stopped it.\nDrug | Date | Notes\nginkgo | 1/2/24 | none", "[\n] aspirin", "Text\nhi"]
)
def test_a_note_is_not_taken_for_a_table(save, read, text):
    assert read(save("a.txt", text))[0] == [Note(text, "a.txt")]


def test_a_folder_with_no_notes_is_refused(tmp_path, read):
    with pytest.raises(MedtrailError, match="no notes in this folder"):
        read(tmp_path)
