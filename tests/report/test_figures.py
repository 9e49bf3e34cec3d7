"""What the report counts."""

from datetime import date
from importlib.resources import as_file, files
from operator import itemgetter

import pytest
from scipy import stats

from medtrail.names.lexicon import Lexicon
from medtrail.report.interactions import Interactions
from medtrail.writing.record import RunRecord, save_record

START = "2024-01-01 start! Ozempic"
NAUSEA = "2024-01-31 stop! semaglutide why=adverse_event words=the_Nausea to=tirzepatide"
GROUPS = (
    (20, START, NAUSEA),
    (15, START, "2024-03-01 stop! Wegovy why=access"),
    (25, START),
    (12, "2024-01-01 continue Ozempic"),
    (30, "2024-01-01 continue Trulicity"),
)


def cells(rows, *names):
    return list(map(itemgetter(*names), rows))


def with_last_notes(path, mentions, last_note, others=()):
    ids = sorted({*(one.patient_id for one in mentions), *others})
    save_record(path, RunRecord({}, {}, {}, False), [(name, 2, date(2024, 1, 1), last_note) for name in ids])
    return path


def test_counts_by_drug_and_class(report, mention_file, cohort):
    made = report(mention_file(cohort(*GROUPS)))
    assert cells(made.drugs, "drug", "users", "stopped") == [("semaglutide", "72", "35"), ("dulaglutide", "30", "")]
    assert cells(made.drugs, "percent", "ci_low", "ci_high")[0] == ("48.6", "37.4", "59.9")
    assert cells(made.classes, "users", "stopped") == [("102", "35")]
    assert cells(made.reasons, "reason", "patients", "of")[:2] == [
        ("adverse_event", "20", "35"),
        ("access", "15", "35"),
    ]
    assert cells(made.adverse_events, "name", "phrase", "patients")[0] == ("semaglutide", "nausea", "20")
    assert cells(made.switches, "switched_to", "patients")[0] == ("tirzepatide", "20")
    assert cells(made.new_users, "new_users", "excluded")[0] == ("60", "12")


def test_a_patient_counts_once(report, mention_file, cohort):
    made = report(mention_file(cohort((11, START, NAUSEA, "2024-05-01 restart! Ozempic", "2024-06-01 stop! Ozempic"))))
    assert cells(made.drugs, "users", "stopped") == [("11", "11")]


def test_the_curve_censors_holds_completed_courses_and_at_the_last_note(report, mention_file, cohort):
    mentions = cohort(
        (12, START, NAUSEA),
        (11, START, "2024-07-19 stop! Ozempic"),
        (13, START, "2024-01-11 hold! Ozempic"),
        (14, START, "2024-01-21 stop! Ozempic why=completed"),
        (15, START),
        (16, "2024-01-01 start Ozempic", NAUSEA),
    )
    made = report(with_last_notes(mention_file(mentions), mentions, date(2024, 12, 31)))
    expected = stats.ecdf(stats.CensoredData([30] * 12 + [200] * 11, right=[20] * 14 + [365] * 28)).sf
    assert cells(made.curves, "day") == ["30", "200"]
    assert [float(row["survival"]) for row in made.curves] == pytest.approx(expected.evaluate([30, 200]), abs=1e-6)
    assert cells(made.exclusions, "cause", "patients") == [("no dated start", "16")]


def test_the_denominator_comes_from_the_run_record(report, mention_file, cohort):
    path = mention_file(mentions := cohort(*GROUPS))
    alone = report(path)
    assert "102 patients" in alone.html and "without the run record" in alone.html and "no run record" in alone.messages
    whole = report(with_last_notes(path, mentions, date(2024, 12, 31), [f"silent-{n}" for n in range(98)]))
    assert "200 patients" in whole.html and "run record" not in whole.html + whole.messages


def test_drug_narrows_it(report, mention_file, cohort):
    made = report(mention_file(cohort(*GROUPS)), "--drug", "Ozempic")
    assert cells(made.drugs, "drug") == ["semaglutide"] and made.classes == []
    assert "72 patients" in made.html


@pytest.mark.parametrize("header", ["", "patient_id\n", "Our cohort\n\nPerson ID\n"])
def test_a_cohort_file_narrows_it(report, mention_file, cohort, tmp_path, header):
    (ids := tmp_path / "ids.csv").write_text(header + "".join(f"MRN-0-{number}\n" for number in range(22)))
    made = report(mention_file(cohort(*GROUPS)), "--cohort", ids)
    assert cells(made.drugs, "users", "stopped") == [("20", "20")]
    assert "2 of its 22 patients have no note" in made.messages


def test_a_cohort_of_strangers_is_refused(command, mention_file, cohort, tmp_path):
    (ids := tmp_path / "ids.txt").write_text("1\n2\n")
    status, message = command("report", mention_file(cohort(*GROUPS)), "--cohort", ids, "-o", tmp_path / "report.html")
    assert status == 2 and "none of its ids" in message


@pytest.mark.parametrize(
    ("lines", "together"),
    [
        (["2024-01-01 continue Coumadin", "2024-01-01 continue ginkgo biloba"], True),
        (["2024-01-01 continue warfarin", "2024-05-01 start! ginkgo"], True),
        (["2024-01-01 continue warfarin", "2024-01-01 stop! ginkgo"], True),
        (["2024-01-01 continue ginkgo", "2024-02-01 stop! ginkgo", "2024-05-01 start! warfarin"], False),
        (["2024-01-01 continue ginkgo", "2024-02-01 stop! ginkgo", "2024-02-01 start! warfarin"], False),
        (["2024-01-01 continue warfarin", "2024-05-01 past ginkgo"], False),
        (["2024-01-01 continue warfarin", "2024-01-01 not_taken ginkgo"], False),
        (["2024-01-01 continue metformin", "2024-01-01 continue ginkgo"], False),
    ],
)
def test_a_pair_is_used_at_the_same_time(report, mention_file, cohort, lines, together):
    made = report(mention_file(cohort((12, *lines))))
    assert cells(made.interactions, "supplement", "drug", "patients") == [("ginkgo", "warfarin", "12")] * together


def test_users_add_pairs_by_brand_or_class(report, mention_file, cohort, tmp_path):
    (pairs := tmp_path / "pairs.csv").write_text("Supplement;Drug;Effect\nMelatonin;statins;Ours\nzzherb;Lasix;Other\n")
    made = report(
        mention_file(cohort((12, "2024-01-01 continue Lipitor", "2024-01-01 continue melatonin"))),
        "--interactions",
        pairs,
    )
    assert cells(made.interactions, "supplement", "drug", "effect") == [("melatonin", "atorvastatin", "Ours")]
    assert cells(made.supplements, "supplement", "users", "still_in_use") == [("melatonin", "12", "12")]
    assert "line 3: zzherb is not in the vocabulary" in made.messages


def test_every_built_in_pair_is_in_the_vocabulary():
    with as_file(files("medtrail.report") / "interactions.csv") as built_in:
        assert Interactions(Lexicon(), [built_in]).warnings == []


def test_someone_elses_folder_is_not_replaced(command, mention_file, cohort, tmp_path):
    (tmp_path / "report_tables").mkdir()
    (mine := tmp_path / "report_tables" / "mine.csv").write_text("a")
    status, message = command("report", mention_file(cohort(*GROUPS)), "-o", tmp_path / "report.html")
    assert status == 2 and "mine.csv" in message and mine.exists()


def test_from_notes_follow_up_ends_at_a_note_that_names_no_drug(report, tmp_path):
    (notes := tmp_path / "notes.csv").write_text(
        "patient_id,note_date,text\n"
        "1,2024-01-01,Start lisinopril 10 mg daily.\n1,2024-01-31,Stop lisinopril.\n"
        "2,2024-01-01,Start lisinopril 10 mg daily.\n2,2024-06-01,Feels well.\n"
        "3,2024-06-01,Feels well.\n"
    )
    made = report(notes, "--patients")
    assert cells(made.curves, "day", "survival") == [("30", "0.5")]
    assert "3 patients" in made.html
