import csv

import psycopg
import pytest
from psycopg.rows import dict_row

from medtrail.errors import MedtrailError
from medtrail.records import Note
from medtrail.writing.athena import ConceptIds, concept_ids_from, read_concept_ids
from medtrail.writing.omop import NoteNlp

# The columns, types and lengths of CDM 5.4.
NOTE_NLP = """CREATE TABLE note_nlp (
    note_nlp_id integer PRIMARY KEY, note_id integer NOT NULL, section_concept_id integer, snippet varchar(250),
    "offset" varchar(50), lexical_variant varchar(250) NOT NULL, note_nlp_concept_id integer,
    note_nlp_source_concept_id integer, nlp_system varchar(250), nlp_date date NOT NULL, nlp_datetime timestamp,
    term_exists varchar(1), term_temporal varchar(50), term_modifiers varchar(2000))"""


@pytest.fixture
def athena(tmp_path):
    """A made-up download: a standard ingredient, one that maps to it, and the same code in another vocabulary."""
    tables = {
        "CONCEPT.csv": [
            "concept_id|concept_name|domain_id|vocabulary_id|concept_class_id|standard_concept|concept_code",
            '11|first "drug|Drug|RxNorm|Ingredient|S|100',
            "12|its salt|Drug|RxNorm|Precise Ingredient||200",
            "13|other|Drug|RxNorm Extension|Ingredient|S|300",
            "14|second|Drug|RxNorm|Ingredient|S|400",
        ],
        "CONCEPT_RELATIONSHIP.csv": [
            "concept_id_1|concept_id_2|relationship_id|invalid_reason",
            "12|14|Maps to|D",
            "12|11|Maps to|",
        ],
    }
    (folder := tmp_path / "athena").mkdir()
    for name, lines in tables.items():
        (folder / name).write_text("\n".join(lines).replace("|", "\t") + "\n")
    return folder


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_concept_ids_come_from_athena_and_are_otherwise_zero(athena):
    concepts = read_concept_ids(athena)
    assert [concepts.of(code) for code in ("100", "200", "300", "")] == [[(11, 11)], [(11, 12)], [(0, 0)], [(0, 0)]]
    assert concepts.of("100 / 400") == [(11, 11), (14, 14)]
    assert concept_ids_from(None, ["terms.csv", str(athena)]) == concepts
    assert concept_ids_from(None, []).of("100") == [(0, 0)]


def test_a_folder_that_is_no_download_is_refused(tmp_path):
    with pytest.raises(MedtrailError, match=r"no CONCEPT\.csv here"):
        read_concept_ids(tmp_path)


def test_postgresql_loads_the_table(tmp_path, athena, mention, save, postgres_url):
    plain = Note("- Lasix stopped; no aspirin", "7")
    long_name = "=" + "é" * 300
    hostile = Note('say "\\.\n\x00' * 100 + long_name + " x" * 300, "99999999999")
    path = save(
        NoteNlp("csv", read_concept_ids(athena)),
        tmp_path / "note_nlp.csv",
        (plain, [mention(plain, "Lasix", "stop", "access", rxcui="200"), mention(plain, "aspirin", "not_taken")]),
        (hostile, [mention(hostile, long_name, "continue", rxcui="4603", reason_text="a;b=" * 900)]),
    )
    with psycopg.connect(postgres_url, row_factory=dict_row) as connection:
        connection.execute(NOTE_NLP)
        with connection.cursor().copy("COPY note_nlp FROM STDIN (FORMAT csv, HEADER match)") as copy:
            copy.write(path.read_bytes())
        stopped, denied, long = connection.execute("SELECT * FROM note_nlp ORDER BY note_nlp_id").fetchall()
    names = "note_id offset lexical_variant note_nlp_concept_id note_nlp_source_concept_id term_exists term_temporal"
    assert [stopped[name] for name in names.split()] == [7, "2", "Lasix", 11, 12, "Y", "past"]
    assert stopped["snippet"] == "Lasix stopped; no aspirin"
    assert "reason=access" in stopped["term_modifiers"].split(";")
    assert (denied["term_exists"], denied["term_modifiers"].split(";")[0]) == ("N", "negation=true")
    assert (long["note_id"], long["note_nlp_concept_id"], long["note_nlp_source_concept_id"]) == (2_000_000_001, 0, 0)


def test_ids_that_are_not_integers_get_a_crosswalk(tmp_path, mention, save):
    notes = [Note("Lasix", note_id) for note_id in ("7", "2000000002", "007", "10-DS-1", "007", "2000000001")]
    results = [(note, [mention(note, "Lasix")]) for note in notes]
    path = save(NoteNlp("csv", ConceptIds()), tmp_path / "out.csv", *results)
    source_of = {row["note_id"]: row["source_note_id"] for row in rows_of(tmp_path / "out.csv.crosswalk.csv")}
    assert [source_of[row["note_id"]] for row in rows_of(path)] == [note.note_id for note in notes]
    assert (source_of["7"], source_of["2000000002"], len(source_of)) == ("7", "2000000002", 5)


def test_no_text_quotes_nothing_and_integer_ids_need_no_crosswalk(tmp_path, mention, save):
    note = Note("Lasix 40 mg stopped for cramps", "1")
    row = mention(note, "Lasix", "stop", "adverse_event", drug="furosemide", dose="40 mg", reason_text="cramps")
    text = save(NoteNlp("csv", ConceptIds(), quotes=False), tmp_path / "out.csv", (note, [row])).read_text()
    assert "furosemide" in text
    assert not any(words in text for words in ("Lasix", "40 mg", "cramps"))
    assert [path.name for path in tmp_path.iterdir()] == ["out.csv"]
