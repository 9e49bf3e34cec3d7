import shutil

import pytest

import medtrail
from medtrail.cli.main import main
from medtrail.model.loading import load_model
from medtrail.model.seen import SEEN
from medtrail.reading.labelled import read_labelled
from medtrail.study.models import train_method
from medtrail.study.own_model import own_answers

MARKUP = "=1+1 <b id=injected>she binned the kava</b> today."
ODD_NOTE = {
    "note_id": "odd",
    "text": MARKUP,
    "mentions": [{"start": MARKUP.index("kava"), "end": MARKUP.index("</b>"), "kind": "supplement", "event": "stop"}],
}


def study(name, labelled, folder, *options):
    assert main(list(map(str, ["study", name, labelled, "-o", folder, "--quick", "--workers=1", *options]))) == 0
    return folder


@pytest.fixture(scope="module")
def test_file(labelled_file):
    return labelled_file(20, seed=1, prefix="t", more=[ODD_NOTE])


@pytest.fixture(scope="module")
def discontinuation(labelled_file, test_file, tmp_path_factory):
    unlabelled, folder = labelled_file(40, seed=2, prefix="u"), tmp_path_factory.mktemp("discontinuation")
    return study("discontinuation", labelled_file(60), folder, "--test", test_file, "--unlabelled", unlabelled)


@pytest.fixture(scope="module")
def supplements(labelled_file, test_file, tmp_path_factory):
    return study("supplements", labelled_file(60), tmp_path_factory.mktemp("supplements"), "--test", test_file)


@pytest.fixture(scope="module")
def trained(notes, tmp_path_factory):
    """A model that has seen the first 80 notes."""
    folder = tmp_path_factory.mktemp("model")
    train_method("maxent", notes, folder)
    return folder


def test_discontinuation_makes_every_comparison(discontinuation, rows_of):
    tables = {path.stem: rows_of(path) for path in discontinuation.glob("*.csv")}
    sizes = {"classifiers": 13, "representations": 12, "classifiers_t_tests": 30, "representations_t_tests": 30}
    assert {name: len(tables[name]) for name in sizes} == sizes
    assert {row["fold"] for row in tables["folds"]} == {"1", "2", "3"}
    held_out = {row["method"].partition(" (")[0]: row for row in tables["held_out"] if row["task"] == "binary"}
    remedies = ("oversampling", "down-sampling", "class weights", "oversampling and weights")
    assert list(held_out) == [
        "keywords",
        "NGram",
        "CEVR",
        "SEVR",
        *(f"SEVR, {one}" for one in remedies),
        load_model().name,
    ]
    assert float(held_out["SEVR"]["sensitivity"]) > float(held_out["keywords"]["sensitivity"])
    assert float(held_out["SEVR"]["ROC area"]) > 0.9
    assert held_out["SEVR"]["paper's balanced accuracy (other notes)"] == "0.779"
    confusions = [row for row in tables["confusion"] if row["method"] == "SEVR"]
    assert sum(int(row[other["labelled"]]) for row in confusions for other in confusions) == 61


def test_supplements_makes_every_comparison(supplements, rows_of):
    tables = {path.stem: rows_of(path) for path in supplements.glob("*.csv")}
    assert [len(row) for row in tables["grid"]] == [1 + 5] * 9
    assert [row["window"] for row in tables["window_sweep"]] == list(map(str, range(12)))
    assert len(tables["supplements"]) == 25 + 1
    right = {row["right"]: int(row["mentions"]) for row in tables["rules_against_learner"]}
    assert sum(right.values()) == 21
    assert sum(int(row["errors"]) for row in tables["rule_error_kinds"]) == right["learner only"] + right["neither"]
    assert {"rules", "maximum entropy, set 8", load_model().name} <= {row["method"] for row in tables["statuses"]}


def test_the_pages_load_nothing_and_draw_their_plots(discontinuation, supplements, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    pages = [(folder / "report.html").as_uri() for folder in (discontinuation, supplements)]
    for address, lines in zip(pages, (2 + 2, 5), strict=True):
        page.goto(address)
        assert page.locator("svg polyline").count() == lines
        assert f"The model {load_model().name} " in page.inner_text("main")
        assert "measured on other notes" in page.inner_text("main")
    assert requests == pages


def test_note_text_stays_text(supplements, rows_of):
    assert "&lt;b id=injected&gt;" in (supplements / "report.html").read_text("utf-8")
    assert f"'{MARKUP}" in [row["sentence"] for row in rows_of(supplements / "rule_errors.csv")]


def test_a_run_repeats_with_two_workers_and_spares_other_files(supplements, labelled_file, test_file, tmp_path):
    (tmp_path / "mine.txt").write_text("keep")
    study("supplements", labelled_file(60), tmp_path, "--test", test_file, "--workers=2")
    made, again = ({path.name: path.read_bytes() for path in folder.iterdir()} for folder in (supplements, tmp_path))
    assert again == {**made, "mine.txt": b"keep"}


def test_a_model_counts_on_notes_that_are_new_to_it(trained, test_file):
    own = own_answers(medtrail.load(trained), read_labelled(test_file), is_separate=False, workers=1)
    assert len(own.mentions) == 21
    assert "was trained on none of the 21 test notes" in own.notice


@pytest.mark.parametrize("is_separate", [False, True])
def test_a_model_with_no_record_counts_only_on_a_separate_test_set(trained, notes, tmp_path, is_separate):
    extractor = medtrail.load(shutil.copytree(trained, tmp_path / "model"))
    (tmp_path / "model" / SEEN).write_text("")
    own = own_answers(extractor, notes, is_separate=is_separate, workers=1)
    assert len(own.mentions) == len(notes) * is_separate
    assert "keeps no record" in own.notice


def test_a_model_is_left_out_where_it_has_seen_the_test(labelled_file, trained, tmp_path, rows_of):
    study("supplements", labelled_file(80), tmp_path, "--model", trained)
    assert "was trained on all" in (tmp_path / "report.html").read_text("utf-8")
    assert load_model(trained).name not in {row["method"] for row in rows_of(tmp_path / "statuses.csv")}


def test_a_model_counts_only_on_the_notes_that_it_has_not_seen(labelled_file, trained, tmp_path, rows_of):
    study("discontinuation", labelled_file(40, prefix="m"), tmp_path, "--test", labelled_file(90), "--model", trained)
    assert "was trained on 80 of the 90 test notes" in (tmp_path / "report.html").read_text("utf-8")
    whole, unseen = ({row["method"] for row in rows_of(tmp_path / f"held_out{end}.csv")} for end in ("", "_unseen"))
    assert unseen - whole == {load_model(trained).name}


@pytest.mark.parametrize("name", ["discontinuation", "supplements"])
def test_too_few_examples(command, labelled_file, tmp_path, name):
    status, message = command("study", name, labelled_file(12), "-o", tmp_path / "out", "--model=rules")
    assert (status, message.count("\n")) == (2, 1)
    assert "too few examples for 10 folds" in message
    assert not (tmp_path / "out").exists()


def test_a_test_set_that_is_the_training_set_is_refused(command, test_file, tmp_path):
    status, message = command("study", "supplements", test_file, "--test", test_file, "-o", tmp_path)
    assert status == 2
    assert "every labelled note is in the test set too" in message
