"""Kinds of sentence that other tools get wrong, through the shipped model."""

import pytest

import medtrail

# A text, and the drug and event of every row, with the reason where it matters.
CASES = {
    "negation at a distance": [
        ("History is negative for warfarin use.", "warfarin not_taken"),
        ("She denies any recent or remote use of ibuprofen.", "ibuprofen not_taken"),
    ],
    "a cue covers a list": [
        (
            "Takes metformin but no aspirin, ibuprofen or fish oil.",
            "metformin continue; aspirin not_taken; ibuprofen not_taken; fish oil not_taken",
        ),
        ("We stopped naproxen, ramipril and digoxin.", "naproxen stop; ramipril stop; digoxin stop"),
    ],
    "a sentence ends on a capital": [
        (
            "She stopped vitamin D. Lisinopril and amlodipine continue.",
            "vitamin d stop; lisinopril continue; amlodipine continue",
        ),
        ("He quit taking vitamin E. Sertraline continues.", "vitamin e stop; sertraline continue"),
    ],
    "shorthand": [
        ("MTX d/c'd 2/2 n/v/d.", "methotrexate stop adverse_event"),
        ("HCTZ DC'd d/t rash.", "hydrochlorothiazide stop adverse_event"),
    ],
    "misspelling": [
        ("Stopped lisinipril for cough; started losarten.", "lisinopril stop adverse_event; losartan start"),
        ("Continues metforman 500 mg twice daily.", "metformin continue"),
    ],
    "lab words": [
        ("PP sugar 214, potassium 4.2. Started glipizide.", "glipizide start"),
        ("Calcium 9.1, magnesium 2.0, digoxin level 0.9. She drank some ginger ale.", ""),
    ],
    "brands that are words": [("Today we will start sertraline 50 mg.", "sertraline start")],
    "something else stopped": [
        ("The bleeding stopped and he remains on Eliquis.", "apixaban continue"),
        ("She stopped smoking and takes atorvastatin.", "atorvastatin continue"),
    ],
    "a condition is no event": [
        ("Metoprolol 25 mg BID, hold for HR < 55.", "metoprolol continue"),
        ("Amlodipine 5 mg daily, hold if SBP < 100.", "amlodipine continue"),
    ],
    "a switch": [
        ("Changed from Zocor to Crestor because of myalgias.", "simvastatin stop adverse_event; rosuvastatin start"),
    ],
    "the reason comes later": [
        ("We stopped Jardiance. Her insurance no longer covers it.", "empagliflozin stop access"),
        ("He stopped Xarelto. He could not afford it.", "rivaroxaban stop access"),
    ],
    "headings decide": [
        (
            "STOP taking:\nnaproxen\nginkgo\nCONTINUE taking:\nomeprazole",
            "naproxen stop; ginkgo stop; omeprazole continue",
        ),
    ],
    "record markers": [
        (
            "gabapentin 300 mg capsule (Patient not taking: Reported on 3/2/2024)  [Held by Provider] losartan 50 mg",
            "gabapentin stop; losartan hold",
        ),
    ],
    "someone else": [
        ("Her mother had to stop tamoxifen.", "tamoxifen other"),
        ("His wife takes warfarin.", "warfarin other"),
    ],
    "a name in no table": [("She was started on zorvatinib 40 mg daily.", "zorvatinib start")],
}


@pytest.mark.parametrize(
    ("text", "expected"), [pytest.param(*case, id=kind) for kind, cases in CASES.items() for case in cases]
)
def test_events(text, expected):
    rows, wanted = medtrail.extract(text), expected.split("; ") if expected else []
    found = [f"{row.drug} {row.event} {row.reason}".strip() for row in rows]
    assert len(found) == len(wanted), found
    assert [line[: len(want)] for line, want in zip(found, wanted, strict=True)] == wanted


@pytest.mark.parametrize("text", ["DC home on Keflex. Foley DC'd.", "Will d/c to rehab on Lovenox. Drain d/c'd."])
def test_discharge_shorthand_stops_no_drug(text):
    (row,) = medtrail.extract(text)
    assert row.status != "discontinued"


def test_every_column_is_filled():
    text = "PLAN: Lasix 40 mg was changed to torsemide two weeks ago because of a rash."
    old, new = medtrail.extract(text, note_id="007", patient_id="p", note_date="2024-03-15")
    assert (old.note_id, old.patient_id, old.note_date) == ("007", "p", "2024-03-15")
    assert (text[old.start : old.end], old.text, old.kind) == ("Lasix", "Lasix", "drug")
    assert (old.drug, old.rxcui, old.drug_class) == ("furosemide", "4603", "loop diuretic")
    assert (old.event, old.status, old.planned) == ("stop", "discontinued", False)
    assert (old.reason, old.reason_category) == ("adverse_event", "Adverse_Event")
    assert "rash" in old.reason_text
    assert (old.switched_to, old.dose, old.event_date) == ("torsemide", "40 mg", "2024-03-01")
    assert (old.section, old.sentence, old.model) == ("plan", text, medtrail.load().name)
    assert 0.5 < old.confidence <= 1
    assert (new.status, new.reason, new.switched_to) == ("started", "", "")


def test_the_users_own_terms(tmp_path):
    terms = tmp_path / "terms.csv"
    terms.write_text("name,kind\nVomistop,drug\nOne to Ten,supplement\n")
    rows = medtrail.load(vocabulary=terms).extract("Started VOMISTOP. Takes One to Ten daily.")
    assert [(row.text, row.kind, row.event) for row in rows] == [
        ("VOMISTOP", "drug", "start"),
        ("One to Ten", "supplement", "continue"),
    ]
