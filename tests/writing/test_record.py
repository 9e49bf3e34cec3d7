from datetime import date

import pytest

from medtrail.errors import MedtrailError
from medtrail.records import Note
from medtrail.writing.denominator import Denominator
from medtrail.writing.record import RunRecord, read_patients, read_record, save_record

RECORD = RunRecord({"medtrail": "1"}, {"workers": 2}, {"drug": ["statins"]}, False, {"notes": 5})


def test_the_record_and_its_patients_read_back(tmp_path):
    denominator, (early, late) = Denominator(), (date(2023, 1, 2), date(2024, 3, 4))
    for patient_id, day in [("007", late), ("=7", None), ("007", None), ("", late), ("007", early)]:
        denominator.add(Note("", "n", patient_id, day))
    save_record(tmp_path / "out.csv", RECORD, denominator.patients())
    assert read_record(tmp_path / "out.csv") == RECORD
    assert list(read_patients(tmp_path / "out.csv")) == [
        ("", 1, late, late),
        ("007", 3, early, late),
        ("=7", 1, None, None),
    ]


def test_an_output_may_have_no_record(tmp_path):
    assert read_record(tmp_path / "out.csv") is None


@pytest.mark.parametrize(("content", "cause"), [("{", "damaged"), ("[]", "damaged"), ('{"format": 99}', "upgrade")])
def test_a_record_that_cannot_be_read_says_why(tmp_path, content, cause):
    (tmp_path / "out.csv.run.json").write_text(content)
    with pytest.raises(MedtrailError, match=cause):
        read_record(tmp_path / "out.csv")
