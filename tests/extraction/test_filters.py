import pytest

from medtrail.extraction.filters import DrugFilter


@pytest.mark.parametrize(
    ("name", "kept", "dropped"),
    [
        ("Lasix", "furosemide", "torsemide"),
        ("4603", "furosemide", "torsemide"),
        ("statins", "atorvastatin", "nystatin"),
        ("ACE inhibitor", "hydrochlorothiazide / lisinopril", "losartan"),
        ("hctz", "hydrochlorothiazide / lisinopril", "lisinopril"),
        ("anticoagulants", "apixaban", "aspirin"),
        ("supplements", "melatonin", "warfarin"),
        ("warfarin, aspirin", "aspirin", "apixaban"),
    ],
)
def test_a_name_keeps_its_drugs(name, kept, dropped):
    wanted = DrugFilter([name])
    assert (wanted.matches(kept), wanted.matches(dropped), wanted.caveats) == (True, False, [])


def test_an_unknown_name_is_kept_as_spelled_with_a_warning():
    wanted = DrugFilter(["Zorvatinib"])
    assert wanted.matches("zorvatinib")
    assert "not in the vocabulary" in wanted.caveats[0]
