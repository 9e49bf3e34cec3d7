"""From decisions to the validation report."""

import csv

import pytest

from medtrail.review.scoring import pair_episodes

# The model is right on the first, misses the stop in the second, and rightly finds nothing in the third.
NOTES = (
    ["We have stopped [warfarin|stop why=access] now."] * 20
    + ["We have stopped zorblax now."] * 40
    + ["She is well."] * 40
)


def figures(reviewer):
    rows = csv.DictReader(reviewer.client.get("/figures.csv").text.splitlines())
    return {(row["table"], row["row"], row["measure"]): row for row in rows}


def label_all(reviewer, items, event="stop"):
    for item in items:
        reviewer.label(item, *[f"{name} {event} access" for name in ("warfarin", "zorblax") if name in item["text"]])


def test_figures_are_weighted_up_to_all_notes(make_project, desk):
    reviewer = desk(make_project(*NOTES, size=30))
    label_all(reviewer, items := reviewer.items())
    found, missed = (sum(name in item["text"] for item in items) for name in ("warfarin", "zorblax"))
    rows = figures(reviewer)
    for table in ("Notes", "Sentences", "Mentions"):
        row = rows[table, "Discontinued", "sensitivity"]
        assert float(row["value"]) == pytest.approx(20 / (20 + 80 * missed / (30 - found)), abs=1e-4)
        assert float(row["low"]) < float(row["value"]) < float(row["high"])
        assert (row["tp"], row["fn"], row["provisional"]) == (str(found), str(missed), "false")
    assert float(rows["Notes", "Discontinued", "specificity"]["value"]) == 1
    assert float(rows["Reasons", "Non medical", "ppv"]["low"]) < 0.9  # though no error was seen
    page = reviewer.client.get("/report.html").text
    assert "stratified random sample of 30 notes (seed 0)" in page
    assert not any(word in page for word in ("warfarin", "Provisional", "Not blind"))


def test_no_accuracy_is_given_while_a_stratum_has_no_labels(make_project, desk):
    reviewer = desk(make_project(*NOTES, size=10))
    assert "Nothing has been validated" in reviewer.client.get("/report.html").text
    label_all(reviewer, [item for item in reviewer.items() if "warfarin" in item["text"]])
    assert figures(reviewer) == {}
    assert "Provisional" in reviewer.client.get("/report.html").text


def test_kappa_is_of_the_answers_before_settling(make_project, desk):
    folder = make_project(*NOTES[:2], *NOTES[-2:])
    first, second, settler = desk(folder), desk(folder, reviewer="B"), desk(folder, settling=True)
    label_all(first, first.items())
    label_all(second, second.items())
    second.label(second.item("n1"))
    kappa = "Agreement of A and B", "The note holds a discontinuation", "kappa"
    assert (figures(first)[kappa]["value"], figures(first)[kappa]["provisional"]) == ("0.5", "true")
    settler.label(settler.item("n1"))
    assert (figures(first)[kappa]["value"], figures(first)[kappa]["provisional"]) == ("0.5", "false")
    assert figures(first)["Notes", "Discontinued", "ppv"]["value"] == "0.5"


def test_the_report_tells_of_answers_seen_before_labelling(make_project, desk):
    folder = make_project(*NOTES[:3])
    reviewer = desk(folder)
    label_all(reviewer, reviewer.items()[:2])
    desk(folder, "improve").items()
    label_all(reviewer, reviewer.items()[2:])
    assert "Not blind: for 1 note," in reviewer.client.get("/report.html").text


def test_episodes_are_checked_against_the_timeline(make_project, desk, review):
    folder = make_project(
        "p1 2024-01-01: Takes [warfarin|continue].",
        "p1 2024-03-01: Stopped [warfarin|stop why=access].",
        "p2 2024-01-01: Takes [warfarin|continue].",
        "p3 2024-01-01: Allergic to [warfarin|allergy].",
        "p4 2024-01-01: Takes [digoxin|continue].",
        "Stopped [warfarin|stop], but whose note is this?",
    )
    assert "no patient or no date: 1" in review("--project", folder, "--drug", "Coumadin")[1]
    stopped = {"drug": "warfarin", "status": "discontinued", "reason": "completed", "end_date": "2024-02-20"}
    first, second = desk(folder, "episodes-1"), desk(folder, "episodes-1", "B")
    assert not any(word in str(first.items()) for word in ("discontinued", "ongoing", "access"))
    for reviewer, patients in ((first, ("p1", "p2")), (second, ("p1",))):
        for item in reviewer.items():
            reviewer.decide(item, {"1": stopped} if item["patient_id"] in patients else {}, done=True)
    settler = desk(folder, "episodes-1", settling=True)
    assert [item["patient_id"] for item in settler.items()] == ["p2"]
    settler.decide(settler.item("p2"), {"1": stopped}, done=True)

    values = {place[1:]: row["value"] for place, row in figures(first).items()}
    assert [values["Stopped", measure] for measure in ("sensitivity", "specificity")] == ["0.5", "1.0"]
    details = ("Same reason", "Same category of reason", "End within 7 days", "End within 30 days")
    assert [values[name, "accuracy"] for name in details] == ["0.0", "1.0", "0.0", "1.0"]
    assert values["The patient stopped the drug", "kappa"] == "0.5"
    assert "discontinued; ongoing; named, with no episode; nothing found" in first.client.get("/report.html").text


def test_episodes_pair_by_drug_and_then_by_date():
    early, late, other = (
        {"drug": drug, "reason": "unknown", "end_date": day}
        for drug, day in (("a", "2020-01-01"), ("a", "2024-01-01"), ("b", "2024-02-01"))
    )
    found = late | {"end_date": "2024-02-01"}
    assert pair_episodes([other, early, late], [found]) == [(late, found), (other, {}), (early, {})]
