import json

import pytest

import medtrail
from medtrail.cli.main import main
from medtrail.records import Label, LabelledNote, Note
from medtrail.training import adaptation
from medtrail.training.splitting import split_by_patient

DRUGS = "warfarin digoxin metformin sertraline ramipril naproxen gabapentin omeprazole losartan apixaban".split()
ROUTINE = [("Takes {} each morning.", "continue"), ("Started {} today.", "start")]
LOCAL_USAGE = ("Pharmacy shelved {} on round {}.", "hold")


@pytest.fixture
def labels(tmp_path):
    path = tmp_path / "labels.jsonl"
    with path.open("w") as lines:
        for number in range(150):
            drug, (form, event) = DRUGS[number % 10], [*ROUTINE, LOCAL_USAGE][number % 3]
            text = f"Day {number}. " + form.format(drug, number)
            label = {"start": text.index(drug), "end": text.index(drug) + len(drug), "kind": "drug", "event": event}
            print(json.dumps({"note_id": f"n{number}", "text": text, "mentions": [label]}), file=lines)
    return path


def test_a_model_learns_a_sites_usage_and_keeps_the_rest(labels, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(adaptation, "_FEWEST_REPLAYED", 10_000)
    monkeypatch.setattr(adaptation, "_BATCH_WORDS", 300)
    assert main(["train", str(labels), "-o", str(tmp_path / "site")]) == 0
    assert "The new model is" in capsys.readouterr().out
    site = medtrail.load(tmp_path / "site")
    assert site.name.startswith("site ")
    assert [row.event for row in site.extract("Day 3. Pharmacy shelved amlodipine on round 2.")] == ["hold"]
    assert [row.reason for row in site.extract("Lisinopril was stopped for cough.")] == ["adverse_event"]


def test_a_folder_with_other_files_is_left_alone(labels, tmp_path, capsys):
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "thesis.txt").write_text("mine")
    assert main(["train", str(labels), "-o", str(tmp_path / "work")]) == 2
    assert "no part of a model" in capsys.readouterr().err
    assert (tmp_path / "work" / "thesis.txt").read_text() == "mine"


def notes_of(patients, text="Takes digoxin, day {}."):
    label = Label(6, 13, "drug", "continue")
    return [LabelledNote(Note(text.format(at), str(at), patient), (label,)) for at, patient in enumerate(patients)]


@pytest.mark.parametrize("seed", range(5))
def test_no_patient_is_on_both_sides(seed):
    trained, held_out = split_by_patient(notes_of([f"p{number % 20}" for number in range(100)]), seed)
    assert (len(trained), len(held_out)) == (80, 20)
    assert not {item.note.patient_id for item in trained} & {item.note.patient_id for item in held_out}


@pytest.mark.parametrize(
    ("notes", "message"),
    [
        (notes_of("abc"), "20 labelled mentions"),
        (notes_of("a" * 30), "two patients"),
        (notes_of([""] * 30, "Same"), "two"),
    ],
)
def test_too_little_to_split_is_refused(notes, message):
    with pytest.raises(medtrail.MedtrailError, match=message):
        split_by_patient(notes)
