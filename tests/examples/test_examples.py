"""The fictional notes that ship with medtrail."""

from medtrail.examples import FICTIONAL, FILES, read_example
from medtrail.examples.generator import FictionalPatient, make_files

PATIENTS = 60


def test_the_shipped_files_are_what_the_seed_gives():
    assert make_files() == {name: read_example(name) for name in ("cohort.csv", "orders.csv")}


def test_they_are_copied_out_but_never_over_other_files(command, rows_of, tmp_path):
    assert command("examples", tmp_path / "demo") == command("examples", tmp_path / "demo") == (0, "")
    assert {path.name for path in (tmp_path / "demo").iterdir()} == set(FILES)
    for note in rows_of(tmp_path / "demo" / "cohort.csv"):
        assert note["patient_id"].startswith(FICTIONAL) and note["text"].startswith("FICTIONAL")
    (mine := tmp_path / "orders.csv").write_text("mine")
    assert command("examples", tmp_path)[0] == 2
    assert mine.read_text() == "mine" and not (tmp_path / "cohort.csv").exists()


def test_the_timeline_finds_what_the_generator_meant(command, rows_of, tmp_path):
    (notes := tmp_path / "cohort.csv").write_bytes(make_files(PATIENTS)["cohort.csv"])
    assert command("timeline", notes, "-o", tmp_path / "episodes.csv", "--workers", 1)[0] == 0
    found = {(row["patient_id"], row["drug"], row["end_date"]) for row in rows_of(tmp_path / "episodes.csv")}
    patients = map(FictionalPatient, range(1, PATIENTS + 1))
    meant = {(one.patient_id, course.drug, str(course.end or "")) for one in patients for course in one.courses}
    assert len(found & meant) >= 0.9 * len(meant)
    assert command("report", notes, "-o", tmp_path / "report.html", "--workers", 1)[0] == 0
    assert "Fictional patients" in (tmp_path / "report.html").read_text("utf-8")
