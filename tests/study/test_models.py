import json
import subprocess
import sys

import pytest

import medtrail
from medtrail.cli.main import main
from medtrail.model.loading import load_model
from medtrail.model.published.rules import Rules
from medtrail.study import SEVR, WordVectors
from medtrail.study.discontinuation.sentences import sentences_of, vector_text
from medtrail.study.models import train_method

TEXT = "We stopped digoxin because of a rash. He started kava this week."


@pytest.fixture(scope="module")
def models(notes, tmp_path_factory):
    folders = {method: tmp_path_factory.mktemp(method) for method in ("sevr", "maxent")}
    for method, folder in folders.items():
        train_method(method, notes, folder)
    return {"rules": "rules", "keywords": "keywords", **{method: str(folder) for method, folder in folders.items()}}


@pytest.fixture(scope="module")
def rules():
    return medtrail.load("rules")


@pytest.mark.parametrize(
    ("name", "statuses", "category", "has_confidence"),
    [
        ("keywords", ["discontinued", ""], "", False),
        ("sevr", ["discontinued", ""], "Adverse_Event", False),
        ("rules", ["discontinued", "started"], "", False),
        ("maxent", ["discontinued", "started"], "", True),
    ],
)
def test_each_model_fills_only_what_it_predicts(models, name, statuses, category, has_confidence):
    stopped, started = medtrail.load(models[name]).extract(TEXT)
    assert [(row.drug, row.status) for row in (stopped, started)] == list(
        zip(["digoxin", "kava"], statuses, strict=True)
    )
    assert (stopped.event, stopped.reason, stopped.reason_category) == ("", "", category)
    assert (stopped.confidence is not None) == has_confidence
    assert stopped.model.startswith(name)


@pytest.mark.parametrize(
    ("name", "missing"),
    [
        ("keywords", {"status", "reason", "calibration_error"}),
        ("sevr", {"status", "calibration_error"}),
        ("rules", {"reason", "calibration_error"}),
        ("maxent", {"reason"}),
    ],
)
def test_evaluate_gives_no_figure_for_the_rest(models, labelled_file, capsys, name, missing):
    assert main(["evaluate", str(labelled_file(30, seed=1)), "--model", models[name], "--json", "--workers=1"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert {key for key in ("status", "discontinued", "reason", "calibration_error") if figures[key] is None} == missing
    assert figures["discontinued"] > 0.7


def test_the_saved_sevr_has_the_transformers_features(models, notes):
    texts = [row.lemmas for row in sentences_of(notes)]
    sevr = SEVR(WordVectors.learn(vector_text((item.note for item in notes), 10**6))).fit(texts)
    assert sevr.similarities_.nnz > sevr.similarities_.shape[0]
    row = sevr.transform([texts[1] + " stop novel"]).tocoo()
    expected = dict(zip(sevr.get_feature_names_out()[row.col], row.data, strict=True))
    assert load_model(models["sevr"]).features([*texts[1].split(), "stop", "novel"]) == pytest.approx(
        expected, abs=1e-4
    )


@pytest.mark.parametrize("method", ["sevr", "maxent"])
def test_training_repeats_and_refuses_too_little(models, notes, tmp_path, method):
    train_method(method, notes, tmp_path)
    assert load_model(tmp_path).name == load_model(models[method]).name
    with pytest.raises(medtrail.MedtrailError, match="too few examples"):
        train_method(method, notes[:2], tmp_path)


@pytest.mark.parametrize(
    ("text", "statuses"),
    [
        ("D/C fish oil.", ["discontinued"]),
        ("Cont melatonin 3 mg.", ["continuing"]),
        ("She didn't stop the ginkgo.", ["continuing"]),
        ("She no longer takes ginkgo.", ["discontinued"]),
        ("He has never taken kava.", ["unclassified"]),
        ("Recommend starting biotin.", ["unclassified"]),
        ("Switched from Zocor to Crestor.", ["discontinued", "started"]),
        ("He takes metformin 500 mg daily and started fish oil.", ["continuing", "started"]),
        ("Potassium 4.2. Stopped iron 325 mg.", ["discontinued"]),
    ],
)
def test_rules(rules, text, statuses):
    assert [row.status for row in rules.extract(text)] == statuses


def test_a_rule_with_an_unknown_word_is_refused():
    with pytest.raises(medtrail.MedtrailError, match="'halt' is not an indicator"):
        Rules('window = 1\nindicators = {stop = "stop"}\nrules = [{status = "started", patterns = ["halt X"]}]')


def test_without_the_extra_rules_and_keywords_run_and_the_rest_say_what_to_install(models, tmp_path):
    program = f"""
import sys
sys.modules.update(dict.fromkeys(["sklearn", "scipy", "gensim", "simplemma", "joblib"]))
from medtrail.cli.main import main
runs = [["extract", "--text", {TEXT!r}, "--model", model] for model in {list(models.values())!r}]
print([main(run) for run in (*runs, ["study", "supplements", "notes.jsonl", "-o", {str(tmp_path)!r}])])
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == "[0, 0, 2, 2, 2]"
    assert done.stderr.count("medtrail[study]") == 3


def test_a_timeline_needs_a_model_that_tells_events(command, tmp_path):
    (tmp_path / "notes.csv").write_text(f"patient_id,note_date,text\np1,2024-03-01,{TEXT}\n")
    status, message = command("timeline", tmp_path / "notes.csv", "--model", "rules", "-o", tmp_path / "episodes.csv")
    assert status == 2
    assert "tells no events" in message
