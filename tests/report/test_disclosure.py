"""By default, nothing in a report points to fewer than eleven patients."""

from datetime import date, timedelta
from itertools import pairwise
from random import Random

import pytest

START = "2024-01-01 start! | Start lisinopril, as Mrs Example wishes."
STOP = "2024-02-01 stop! why="


def random_groups(random):
    for _ in range(random.randint(8, 45)):
        drug = random.choice(["Lipitor", "Lipitor", "Crestor", "warfarin"])
        lines = [f"2024-01-01 {random.choice(['start!', 'start!', 'continue'])} {drug}"]
        day = date(2024, 1, 2) + timedelta(random.randrange(300))
        why = random.choice(["adverse_event", "adverse_event", "access", "completed", "switch"])
        ending = (
            f"stop! why={why} words={random.choice(['rash', 'pain'])} to={random.choice(['', 'ezetimibe', 'apixaban'])}"
        )
        lines.append(f"{day} {random.choice([ending, ending, 'continue'])} {drug}")
        lines += ["2024-01-01 continue ginkgo"] * (random.random() < 0.4)
        yield random.randint(1, 14), *lines


def differences(made):
    """Yield what a reader gets by taking counts from those that hold them."""
    for row in made.drugs + made.classes:
        yield int(row["users"]) - int(row["stopped"] or 0)
    for table in (made.reasons, made.adverse_events, made.switches, made.exclusions):
        rests = {row["name"]: int(row["of"]) for row in table}
        for row in table:
            rests[row["name"]] -= int(row["patients"])
        yield from rests.values()
    drugs = {row["drug"]: row for row in made.drugs}
    for whole in (row for row in made.classes if row["drug_class"] == "statin"):
        for column in ("users", "stopped"):
            if whole[column]:
                yield int(whole[column]) - sum(int(drugs[name][column] or 0) for name in drugs if "statin" in name)
    for row in made.interactions:
        yield from (int(drugs[row[side]]["users"]) - int(row["patients"]) for side in ("drug", "supplement"))
    for row in made.new_users:
        yield int(row["users"]) - int(row["new_users"] or 0)
        steps = [step for step in made.curves if step["drug"] == row["drug"] and step["stopped_so_far"]]
        stopped = [0, *(int(step["stopped_so_far"]) for step in steps)]
        yield from (after - before for before, after in pairwise(stopped))
        yield int(drugs[row["drug"]]["stopped"] or stopped[-1]) - stopped[-1]
        known = [int(step["stopped_so_far"]) + int(step["still_followed"]) for step in steps if step["still_followed"]]
        yield from (before - after for before, after in pairwise([int(row["new_users"] or 0), *known]))


@pytest.mark.parametrize("seed", range(25))
def test_no_small_count_is_shown_or_left_by_subtraction(report, mention_file, cohort, seed):
    made = report(mention_file(cohort(*random_groups(Random(seed)))))
    names = "users stopped patients of new_users excluded stopped_so_far still_followed still_in_use".split()
    rows = [row for table in vars(made).values() if isinstance(table, list) for row in table]
    counts = [int(row[name]) for row in rows for name in names if row.get(name)]
    assert counts
    assert [count for count in (*counts, *differences(made)) if 0 < count < 11] == []


def test_a_large_count_gives_way_to_a_small_one(report, mention_file, cohort):
    groups = [
        (30, START, STOP + "access"),
        (12, START, STOP + "ineffective"),
        (3, START, STOP + "procedure"),
        (40, START),
    ]
    made = report(mention_file(cohort(*groups)))
    assert {row["reason"] for row in made.reasons} == {"access"}
    assert "Ineffective" not in made.html and "Procedure" not in made.html


def test_the_few_who_did_not_stop_are_not_given_away(report, mention_file, cohort):
    made = report(mention_file(cohort((38, START, STOP + "access"), (2, START))))
    assert (made.drugs[0]["users"], made.drugs[0]["stopped"], made.reasons, made.curves) == ("40", "", [], [])
    assert ">38" not in made.html and "95%<" not in made.html


def test_no_ids_sentences_or_rare_words(report, mention_file, cohort):
    harm = STOP + "adverse_event words="
    groups = [
        (20, START, harm + "cough"),
        (6, START, harm + "hiccups"),
        (6, START, harm + "gout"),
        (10, "2024-01-01 continue clozapine"),
    ]
    made = report(mention_file(cohort(*groups)))
    everything = repr(vars(made))
    assert "cough" in made.html
    assert [word for word in ("MRN-", "Mrs Example", "hiccups", "gout", "clozapine") if word in everything] == []


def test_a_small_cohort_says_so(report, mention_file, cohort):
    made = report(mention_file(cohort((10, START))))
    assert "too small to show" in made.html and "--patients" in made.html and "--patients" in made.messages
    assert "lisinopril" not in repr(vars(made)) and "10 patients" not in made.html


def test_patients_shows_every_count_and_a_later_run_clears_them(report, mention_file, cohort, tmp_path):
    path = mention_file(cohort((3, START, STOP + "access"), (1, START)))
    made = report(path, "--patients")
    assert (made.drugs[0]["users"], made.drugs[0]["stopped"]) == ("4", "3")
    warning = tmp_path / "report_tables" / "CONFIDENTIAL.txt"
    assert warning.exists()
    assert report(path).drugs == [] and not warning.exists()


def test_a_sentence_that_many_notes_share_is_not_quoted(report, mention_file, cohort):
    made = report(
        mention_file(cohort((20, START, STOP + "adverse_event words=We_stopped_it_today_as_she_had_a_cough")))
    )
    assert made.reasons and made.adverse_events == []
