import json
from datetime import date

import pytest

from medtrail.errors import MedtrailError
from medtrail.reading.labelled import read_labelled
from medtrail.records import Label, LabelledNote, Note

TEXT = "😀 Fish\noil was stopped for cough."
LABEL = Label(2, 10, "supplement", "stop", "adverse_event", 27, 32)
MENTION = {"start": 2, "end": 10, "kind": "supplement", "event": "stop", "reason": "adverse_event"}
STANDOFF = """\
A1\tEvent T1 stop
T1\tsupplement 2 6;7 10\tFish oil
A2\tReason T1 adverse_event
T2\tReasonText 27 32\tcough
R1\tBecause Arg1:T1 Arg2:T2\t
#1\tAnnotatorNotes T1\tsure
"""


def test_json_lines(save):
    mention = {**MENTION, "reason_start": 27.0, "reason_end": 32}
    notes = [
        {"note_id": 7, "patient_id": "007", "note_date": "2024-03-04", "text": TEXT, "mentions": [mention]},
        {"text": "Nothing.", "mentions": []},
    ]
    assert read_labelled(save("l.jsonl", notes)) == [
        LabelledNote(Note(TEXT, "7", "007", date(2024, 3, 4)), (LABEL,)),
        LabelledNote(Note("Nothing.", "l.jsonl:2"), ()),
    ]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"end": 99}, "offsets 2 to 99"),
        ({"start": "2"}, "whole numbers"),
        ({"text": "aspirin"}, "not the labelled one"),
        ({"kind": "herb"}, "unknown kind 'herb'; use one of drug"),
        ({"event": None}, "no event"),
        ({"event": "start"}, "has a reason"),
        ({"reason_start": 30, "reason_end": 20}, "reason: offsets"),
    ],
)
def test_wrong_labels_are_refused_with_their_line(save, change, cause):
    notes = [{"text": "", "mentions": []}, {"text": TEXT, "mentions": [MENTION | change]}]
    with pytest.raises(MedtrailError, match=f"l.jsonl, line 2, mention 1.*{cause}"):
        read_labelled(save("l.jsonl", notes))


@pytest.mark.parametrize(("content", "cause"), [("", "holds no labelled notes"), ([{"text": "x"}], "no mentions")])
def test_files_without_labels_are_refused(save, content, cause):
    with pytest.raises(MedtrailError, match=cause):
        read_labelled(save("l.jsonl", content))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_brat(tmp_path, save, line_end):
    save("site/a.1.txt", TEXT.replace("\n", line_end)), save("site/a.1.ann", STANDOFF.replace("\n", line_end))
    save("b.txt", "Nothing."), save("b.ann", "")
    assert read_labelled(tmp_path) == [
        LabelledNote(Note("Nothing.", "b"), ()),
        LabelledNote(Note(TEXT, "site/a.1"), (LABEL,)),
    ]
    assert read_labelled(tmp_path / "site/a.1.ann")[0].labels == (LABEL,)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("27 32", "26 31", "line 4: a.txt does not have these words"),
        ("T1 stop", "T1 quit", "line 2: unknown event 'quit'"),
        ("\tsupplement", "\tPerson", "line 2: unknown kind 'Person'"),
        ("Reason T1", "Reason T9", "line 3: refers to an annotation that is not in the file"),
        ("R1\t", "#2\t", "line 4: this ReasonText has no relation"),
        ("T2\tReasonText", "T1\tReasonText", "line 4: an earlier line has the same id"),
        ("#1", "sure", "line 6: not a line of brat's"),
    ],
)
def test_wrong_brat_is_refused_with_its_line(tmp_path, save, old, new, cause):
    save("a.txt", TEXT), save("a.ann", STANDOFF.replace(old, new))
    with pytest.raises(MedtrailError, match=f"a.ann, {cause}"):
        read_labelled(tmp_path)


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        (["NoDisposition"], "continue"),
        (["Undetermined"], "other"),
        (["Disposition Action=Stop Negation=NotNegated Certainty=Certain Actor=Patient"], "stop"),
        (["Disposition Action=UniqueDose"], "given"),
        (["Disposition Action=Stop Certainty=Conditional"], "considered"),
        (["Disposition Action=Stop Negation=Negated"], "continue"),
        (["Disposition Action=Start Negation=Negated"], "not_taken"),
        (["Disposition Action=Stop Temporality=Past", "Disposition Action=Start Temporality=Past"], "stop"),
        (["Disposition Action=Start Temporality=Present", "Disposition Action=Stop Temporality=Future"], "start"),
    ],
)
def test_cmed(tmp_path, save, events, expected):
    lines = []
    for n, (kind, *attributes) in enumerate(map(str.split, events), 1):
        lines += [f"T{n}\t{kind} 0 5\tLasix", f"E{n}\t{kind}:T{n} "]
        lines += [f"A{n}{m}\t{attribute.replace('=', f' E{n} ')}" for m, attribute in enumerate(attributes)]
    save("a.txt", "Lasix"), save("a.ann", "\n".join(lines))
    assert read_labelled(tmp_path)[0].labels == (Label(0, 5, "drug", expected, "unknown" * (expected == "stop")),)


def result(event="stop", shift=0):
    name = {"start": 2 + shift, "end": 10 + shift, "text": "Fish\\noil"}
    words = {"start": 27 + shift, "end": 32 + shift, "text": "cough"}
    return [
        {"id": "m", "from_name": "event", "type": "choices", "value": {"start": 2, "end": 10, "choices": [event]}},
        {"id": "m", "from_name": "kind", "type": "labels", "value": {**name, "labels": ["supplement"]}},
        {"id": "m", "from_name": "reason", "type": "choices", "value": {**name, "choices": ["adverse_event"]}},
        {"id": "r", "from_name": "kind", "type": "labels", "value": {**words, "labels": ["ReasonText"]}},
        {"type": "relation", "from_id": "r", "to_id": "m"},
    ]


@pytest.mark.parametrize("shift", [0, 1], ids=["code points", "UTF-16"])
def test_label_studio_export_gives_only_what_was_annotated(save, shift):
    data, predicted = {"text": TEXT, "note_id": "a"}, [{"result": result("hold")}]
    attempts = [*predicted, {"result": result(shift=shift)}, {"result": [], "was_cancelled": True}]
    tasks = [{"data": data, "annotations": done, "predictions": predicted} for done in ([], attempts)]
    assert read_labelled(save("export.json", json.dumps(tasks))) == [LabelledNote(Note(TEXT, "a"), (LABEL,))]


@pytest.mark.parametrize(("items", "cause"), [(result(shift=4), "offsets"), (result()[1:], "no event")])
def test_wrong_label_studio_is_refused_with_its_place(save, items, cause):
    tasks = [{"data": {"text": TEXT}, "annotations": [{"result": items}]}]
    with pytest.raises(MedtrailError, match=rf"export.json, record 1, region \d: .*{cause}"):
        read_labelled(save("export.json", json.dumps(tasks)))
