import csv
import json
import subprocess
from pathlib import Path

import pytest

from medtrail.cli.main import main
from medtrail.reading.labelled import read_labelled
from medtrail.reading.tables import read_table
from medtrail.records import MENTION_COLUMNS

NOTE = "MEDICATIONS:\nContinue metformin.\n\nPLAN:\nStop lisinopril because of cough. Start atorvastatin."


def listing(folder="."):
    return sorted(path.name for path in Path(folder).iterdir())


def lines_of(text):
    return [json.loads(line) for line in text.splitlines()]


def test_one_note_gives_a_readable_table(extract):
    result = extract("--text", "Lisinopril was stopped for cough.")
    assert (result.status, result.err, listing()) == (0, "", [])
    assert result.out.splitlines()[2].split()[1:3] == ["lisinopril", "discontinued"]


def test_standard_input_goes_to_standard_output(start):
    process = start("-", "--format", "jsonl", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    out, _ = process.communicate("Continue metformin.")
    assert [row["drug"] for row in lines_of(out)] == ["metformin"]


@pytest.mark.parametrize("extension", ["jsonl", "csv", "tsv", "parquet", "xlsx"])
def test_the_extension_picks_the_format(extract, write_notes, extension):
    write_notes(3)
    name = f"out.{extension}"
    assert extract("notes.jsonl", "-o", name).status == 0
    table = read_table(Path(name))
    assert table.columns == MENTION_COLUMNS
    assert [(row.get("patient_id"), row.get("drug")) for row in table] == [
        ("000", "lisinopril"),
        ("001", "metformin"),
        ("000", "atorvastatin"),
    ]
    assert listing() == ["notes.jsonl", name, f"{name}.patients.csv", f"{name}.run.json"]


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_timeline_reads_back_ids_that_look_like_formulas(extract, extension):
    ids = ["'=x", "+1", "-12", "007", "=A1", "@p"]
    notes = [{"patient_id": one, "note_date": "2024-01-02", "text": "Continue metformin."} for one in ids]
    Path("notes.jsonl").write_text("\n".join(map(json.dumps, notes)))
    extract("notes.jsonl", "-o", f"out.{extension}")
    assert main(["timeline", f"out.{extension}", "-o", "episodes.jsonl"]) == 0
    assert sorted(row["patient_id"] for row in lines_of(Path("episodes.jsonl").read_text())) == ids


@pytest.mark.parametrize(("name", "output"), [("brat", "brat"), ("label-studio", "tasks.json")])
def test_annotation_formats_read_back_as_labels(extract, name, output):
    assert extract("--text", NOTE, "--format", name, "-o", output).status == 0
    rows = lines_of(extract("--text", NOTE, "--format", "jsonl").out)
    (labelled,) = read_labelled(output)
    assert [(one.start, one.event, one.reason) for one in labelled.labels] == [
        (row["start"], row["event"], row["reason"]) for row in rows
    ]


def test_empty_notes_give_no_rows_and_count_in_the_record(extract):
    notes = [{"patient_id": "p", "text": text} for text in ("", " \n", None, "Takes digoxin.")]
    Path("notes.jsonl").write_text("\n".join(map(json.dumps, notes)))
    assert extract("notes.jsonl", "-o", "out.jsonl").status == 0
    assert [row["drug"] for row in lines_of(Path("out.jsonl").read_text())] == ["digoxin"]
    assert Path("out.jsonl.patients.csv").read_text().splitlines()[1:] == ["p,4,,"]


@pytest.mark.parametrize(
    ("filters", "drugs"),
    [
        ("--drug statins", ["atorvastatin"]),
        ("--drug Zestril --drug Glucophage", ["metformin", "lisinopril"]),
        ("--status Discontinued,started", ["lisinopril", "atorvastatin"]),
        ("--section medications", ["metformin"]),
        ("--section plan --status started", ["atorvastatin"]),
    ],
)
def test_filters(extract, filters, drugs):
    result = extract("--text", NOTE, "--format", "jsonl", *filters.split())
    assert [row["drug"] for row in lines_of(result.out)] == drugs


@pytest.mark.parametrize(
    "output", ["", "-o a.csv", "-o a.jsonl", "-o a.csv --format omop", "-o a.ndjson --format fhir"]
)
def test_no_text_leaves_no_words_of_the_note_anywhere(extract, output):
    result = extract("--text", "Zestril 20 mg was stopped for cough.", "--no-text", *output.split())
    everything = result.out + result.err + "".join(Path(name).read_text() for name in listing())
    assert "lisinopril" in everything
    assert not any(words in everything for words in ("Zestril", "20 mg", "cough"))


def test_the_record_counts_patients_whose_mentions_were_filtered_out(extract, write_notes):
    write_notes(3)
    extract("notes.jsonl", "-o", "out.csv", "--drug", "metformin")
    record = json.loads(Path("out.csv.run.json").read_text())
    assert (record["format"], record["filters"]) == (1, {"drug": ["metformin"]})
    assert record["counts"] == {"notes": 3, "rows": 1, "unreadable": 0}
    assert record["options"]["inputs"] == ["notes.jsonl"]
    assert {"medtrail", "model", "model_sha256"} <= record["versions"].keys()
    patients = Path("out.csv.patients.csv").read_text().splitlines()[1:]
    assert patients == ["000,2,2000-01-02,2002-01-02", "001,1,2001-01-02,2001-01-02"]


def test_the_record_holds_no_password(extract, postgres_url):
    query = "SELECT 'Takes digoxin.' AS text"
    assert extract("--database", postgres_url, "--query", query, "-o", "out.csv").status == 0
    assert "secret" not in Path("out.csv.run.json").read_text()


def test_an_unreadable_note_is_listed_until_it_is_mended(extract, write_notes):
    write_notes(2)
    with Path("notes.jsonl").open("a") as file:
        file.write('{"note_id": "torn", "text": "Takes\n')
    assert extract("notes.jsonl", "-o", "out.csv").status == 1
    (listed,) = csv.DictReader(Path("out.csv.unreadable.csv").read_text().splitlines())
    assert listed["place"] == "notes.jsonl, line 3"
    write_notes(2)
    assert extract("notes.jsonl", "-o", "out.csv").status == 0
    assert not Path("out.csv.unreadable.csv").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.csv -o out.csv", "missing.csv"),
        ("notes.jsonl --text-column body -o out.csv", "body"),
        ("notes.jsonl --model damaged -o out.csv", "damaged"),
        ("notes.jsonl -o notes.jsonl", "overwrite the input"),
        (". -o notes.jsonl", "overwrite a part of the input"),
        ("notes.jsonl -o out.doc", "must end in"),
        ("notes.jsonl -o out.csv --format parquet", "the name says csv"),
        ("notes.jsonl -o out.csv --format fhir", ".ndjson"),
        ("notes.jsonl -o damaged --format brat", "did not write"),
        ("notes.jsonl -o new --format brat --no-text", "--no-text"),
        ("--text a -o . --format brat", "a new one inside it"),
        ("notes.jsonl --format xlsx", "-o"),
    ],
)
def test_a_failure_is_one_line_and_changes_nothing(extract, write_notes, arguments, cause):
    write_notes(2)
    Path("out.csv").write_text("earlier")
    Path("damaged").mkdir()
    Path("damaged/model.json").write_text("{")
    before = {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}
    result = extract(*arguments.split())
    assert (result.status, result.out, len(result.err.splitlines())) == (2, "", 1)
    assert cause in result.err
    assert {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")} == before


@pytest.mark.parametrize("output", ["notes/out.csv", "notes/brat --format brat"])
def test_an_output_in_the_input_folder_is_not_read_as_notes(extract, output):
    Path("notes").mkdir()
    Path("notes/a.txt").write_text("Takes digoxin.")
    first, second = (extract("notes", "-o", *output.split()) for _ in range(2))
    assert first == second
    assert first.err.startswith("medtrail: read 1 note, wrote 1 ")
