import json
from dataclasses import fields

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from medtrail.cli.main import main
from medtrail.evaluation.comparison import compare, verdict
from medtrail.evaluation.figures import Totals, figures
from medtrail.evaluation.matching import match_spans
from medtrail.evaluation.tally import tally_note
from medtrail.labels import CATEGORY_OF, STATUS_OF
from medtrail.records import Label, LabelledNote, Mention, Note

TEXT = "We stopped Lasix for cramps. She still takes aspirin. We stopped the digoxin too. Her iron was low today."
LABELLED = LabelledNote(
    Note(TEXT),
    (
        Label(11, 16, "drug", "stop", "adverse_event"),
        Label(45, 52, "drug", "continue"),
        Label(69, 76, "drug", "stop", "unknown"),
    ),
)


def mention(start, end, event, reason="", confidence=0.9):
    row = dict.fromkeys((field.name for field in fields(Mention)), "")
    row |= {"start": start, "end": end, "kind": "drug", "event": event, "status": STATUS_OF[event]}
    row |= {"reason": reason, "reason_category": CATEGORY_OF.get(reason, ""), "confidence": confidence}
    return Mention(**row)


RIGHT = [mention(label.start, label.end, label.event, label.reason) for label in LABELLED.labels]
# One right by overlap, one with the wrong status, one missed and one invented.
FLAWED = [mention(12, 20, "stop", "adverse_event"), mention(45, 52, "stop", "unknown"), mention(86, 90, "continue")]


def test_figures_worked_by_hand():
    found = {name: figure and figure.value for name, figure in figures(Totals([tally_note(LABELLED, FLAWED)])).items()}
    expected = {"mention": 4 / 6, "discontinued": 2 / 4, "status": (2 / 4 + 0) / 2, "reason": 1}
    expected |= {"sensitivity": 1 / 2, "specificity": 1 / 2, "calibration_error": 0.9 - 1 / 3}
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-4)
    assert found["class"] is None


def test_intervals_narrow_with_more_notes():
    pair = [tally_note(LABELLED, RIGHT), tally_note(LABELLED, FLAWED)]
    few, many = (figures(Totals(pair * copies))["mention"] for copies in (5, 200))
    assert few.low < many.low < many.value == few.value < many.high < few.high


def test_the_verdict_needs_a_gain_beyond_chance():
    right, flawed = tally_note(LABELLED, RIGHT), tally_note(LABELLED, FLAWED)
    assert "is better" in verdict(compare(Totals([flawed] * 20), Totals([right] * 20)))
    assert "is worse" in verdict(compare(Totals([right] * 20), Totals([flawed] * 20)))
    assert "no better" in verdict(compare(Totals([flawed] * 20), Totals([right] + [flawed] * 19)))


spans = st.lists(st.tuples(st.integers(0, 30), st.integers(1, 6)).map(lambda pair: Label(pair[0], sum(pair), "", "")))


@settings(derandomize=True, deadline=None)
@given(spans, spans)
def test_each_span_is_matched_once(labelled, predicted):
    pairs = match_spans(labelled, predicted)
    assert sorted(id(left) for left, _ in pairs if left) == sorted(map(id, labelled))
    assert sorted(id(right) for _, right in pairs if right) == sorted(map(id, predicted))
    assert all(left.start < right.end and right.start < left.end for left, right in pairs if left and right)


def test_the_command(tmp_path, capsys):
    label = {"start": 0, "end": 10, "kind": "drug", "event": "stop", "reason": "adverse_event"}
    path = tmp_path / "labelled.jsonl"
    path.write_text(json.dumps({"note_id": "1", "text": "Lisinopril was stopped for cough.", "mentions": [label]}))
    assert main(["evaluate", str(path), "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert [summary[name] for name in ("mention", "status", "discontinued", "reason", "sensitivity")] == [1] * 5
    assert summary["tables"]["event"]["stop"]["labels"] == 1
    assert main(["evaluate", str(path)]) == 0
    assert "1.000 to 1.000" in capsys.readouterr().out
