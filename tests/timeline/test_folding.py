"""Each case is a patient's story and its episodes, as `START..END STATUS [REASON] [conflict]`.

A date is marked `<` if it is only a bound, and `~` if it is relative.
"""

from dataclasses import replace
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from medtrail.errors import MedtrailError
from medtrail.labels import EVENTS, REASONS
from medtrail.timeline.episodes import EPISODE_COLUMNS
from medtrail.timeline.patients import fold_mentions
from medtrail.writing.columns import row_getter

MARKS = {"stated": "", "relative": "~", "bound": "<", "": ""}
START = "2024-01-10 start! | Start lisinopril."
COUGH = "why=adverse_event words=cough"
STORY = f"stop {COUGH} | Lisinopril was stopped for cough."
ORDER = f"stop! {COUGH} | Stop lisinopril because of cough."

CASES = {
    "an order is dated by its note": ([START], ["2024-01-10.. ongoing"]),
    "a list gives only a bound": (["2024-01-10 continue"], ["<2024-01-10.. ongoing"]),
    "the event's own date counts first": (
        [START, "2024-06-01 stop on=2024-03-14 | Stopped lisinopril on 14 March 2024."],
        ["2024-01-10..2024-03-14 discontinued unknown"],
    ),
    "a relative date is marked": (
        [START, "2024-06-15 stop on=2024-06-01 | Stopped lisinopril two weeks ago."],
        ["2024-01-10..~2024-06-01 discontinued unknown"],
    ),
    "of two dates in a sentence each keeps its own basis": (
        [
            "2024-06-20 start on=2024-02-05 | Began it on 2/5/2024 and stopped 3 days ago.",
            "2024-06-20 stop on=2024-06-17 | Began it on 2/5/2024 and stopped 3 days ago.",
        ],
        ["2024-02-05..~2024-06-17 discontinued unknown"],
    ),
    "with no sentence the date's shape gives the basis": (
        ["2024-06-20 start on=2024-02-05", "2024-06-20 stop on=2024-06-06"],
        ["2024-02-05..~2024-06-06 discontinued unknown"],
    ),
    "since gives a start": (
        ["2024-06-20 continue on=2024-03-01 | On lisinopril since March."],
        ["2024-03-01.. ongoing"],
    ),
    "the past is no stop on the note's day": (
        ["2024-06-01 past | Tried lisinopril in the past."],
        ["<2024-06-01..<2024-06-01 discontinued unknown"],
    ),
    "an earlier dose ends nothing": (["2024-06-01 continue", "2024-06-01 past"], ["<2024-06-01.. ongoing"]),
    "past use and a new start in one note": (
        ["2024-06-01 start! | Start lisinopril.", "2024-06-01 past | She tried lisinopril years ago."],
        ["<2024-06-01..<2024-06-01 discontinued unknown", "2024-06-01.. ongoing"],
    ),
    "twenty copies are one stop": (
        [START, *(f"2024-03-{day:02} {STORY}" for day in range(1, 22))],
        ["2024-01-10..<2024-03-01 discontinued adverse_event"],
    ),
    "a copied two weeks ago belongs to the first note": (
        [START, *(f"2024-0{month}-20 stop on=2024-0{month}-06 | Stopped it two weeks ago." for month in (3, 4, 5))],
        ["2024-01-10..~2024-03-06 discontinued unknown"],
    ),
    "a later note dates the stop": (
        [START, f"2024-05-01 {STORY}", "2024-07-01 stop on=2024-04-02 | Stopped it on 2024-04-02."],
        ["2024-01-10..2024-04-02 discontinued adverse_event"],
    ),
    "a vague retelling does not move an exact stop": (
        [START, "2024-03-20 stop!", "2024-09-01 stop on=2024-03-01 | Stopped it in March."],
        ["2024-01-10..2024-03-20 discontinued unknown"],
    ),
    "a year is no earlier than the last use": (
        [START, "2024-05-05 continue", "2025-02-02 stop on=2024-01-01 | Stopped it in 2024."],
        ["2024-01-10..2024-05-05 discontinued unknown"],
    ),
    "two exact dates are a conflict": (
        [
            "2024-05-01 stop on=2024-04-02 | Stopped on 2024-04-02.",
            "2024-07-01 stop on=2024-04-20 | Stopped on 2024-04-20.",
        ],
        ["<2024-04-02..2024-04-02 discontinued unknown conflict"],
    ),
    "a stale list is no restart": (
        [START, "2024-03-01 stop!", "2024-04-01 continue"],
        ["2024-01-10..2024-03-01 discontinued unknown conflict"],
    ),
    "the list of the note that stops it is not stale": (
        [START, "2024-03-01 continue", "2024-03-01 stop!"],
        ["2024-01-10..2024-03-01 discontinued unknown"],
    ),
    "a restart opens an episode": (
        [START, "2024-03-01 stop!", "2024-04-01 restart!", "2024-05-01 continue"],
        ["2024-01-10..2024-03-01 discontinued unknown", "2024-04-01.. ongoing"],
    ),
    "a restart in the month of the start": (
        [START, "2024-01-15 stop!", "2024-03-05 restart on=2024-01-01 | Restarted it in January."],
        ["2024-01-10..2024-01-15 discontinued unknown", "2024-01-15.. ongoing"],
    ),
    "a copied stop does not end the restart": (
        [START, f"2024-03-01 {STORY}", "2024-04-01 restart!", f"2024-05-01 {STORY}", "2024-05-01 continue"],
        ["2024-01-10..<2024-03-01 discontinued adverse_event", "2024-04-01.. ongoing"],
    ),
    "nor does a copied order, where use goes on": (
        [START, f"2024-03-01 {ORDER}", "2024-04-01 restart!", f"2024-05-01 {ORDER}", "2024-06-01 continue"],
        ["2024-01-10..2024-03-01 discontinued adverse_event", "2024-04-01.. ongoing"],
    ),
    "a copied start is no restart": (
        [
            "2024-01-10 start on=2024-01-10 | Started lisinopril 10 mg today.",
            "2024-03-01 stop!",
            "2024-04-01 start on=2024-04-01 | Started lisinopril 10 mg today.",
        ],
        ["2024-01-10..2024-03-01 discontinued unknown conflict"],
    ),
    "a stop that is told in other words does not end the restart": (
        [START, f"2024-03-01 {STORY}", "2024-04-01 restart!", f"2024-05-01 past {COUGH}", "2024-06-01 continue"],
        ["2024-01-10..<2024-03-01 discontinued adverse_event", "2024-04-01.. ongoing"],
    ),
    "a second stop ends the restart": (
        [START, f"2024-03-01 {STORY}", "2024-04-01 restart!", "2024-05-01 stop why=access"],
        ["2024-01-10..<2024-03-01 discontinued adverse_event", "2024-04-01..<2024-05-01 discontinued access"],
    ),
    "an order may be given twice in the same words": (
        [START, "2024-02-01 stop! | Stop it.", "2024-03-01 start! | Start lisinopril.", "2024-04-01 stop! | Stop it."],
        ["2024-01-10..2024-02-01 discontinued unknown", "2024-03-01..2024-04-01 discontinued unknown"],
    ),
    "a whole course that is told again": (
        [START, "2024-03-01 stop!", "2024-08-01 start | It was begun.", "2024-08-01 stop | Later it was stopped."],
        ["2024-01-10..2024-03-01 discontinued unknown"],
    ),
    "a hold that resumes": ([START, "2024-03-01 hold! why=procedure", "2024-03-09 restart"], ["2024-01-10.. ongoing"]),
    "a hold and later use": ([START, "2024-03-01 hold!", "2024-05-09 continue"], ["2024-01-10.. ongoing"]),
    "a hold that stands": ([START, "2024-03-01 hold! why=procedure"], ["2024-01-10..2024-03-01 held procedure"]),
    "a hold that becomes a stop": (
        [START, f"2024-03-01 hold! {COUGH}", "2024-03-09 stop!"],
        ["2024-01-10..2024-03-09 discontinued adverse_event"],
    ),
    "a later reason fills an unknown one": (
        [START, "2024-03-01 stop!", f"2024-09-01 past {COUGH}"],
        ["2024-01-10..2024-03-01 discontinued adverse_event"],
    ),
    "even after a restart": (
        [START, "2024-03-01 stop!", "2024-04-01 restart!", f"2024-09-01 past {COUGH}", "2024-09-01 continue"],
        ["2024-01-10..2024-03-01 discontinued adverse_event", "2024-04-01.. ongoing"],
    ),
    "two reasons are a conflict": (
        [START, "2024-03-01 stop! why=access", f"2024-09-01 {STORY}"],
        ["2024-01-10..2024-03-01 discontinued access conflict"],
    ),
    "a denial contradicts use": ([START, "2024-03-01 not_taken"], ["2024-01-10.. ongoing conflict"]),
    "another brand is the same use": (
        ["2024-01-10 start! Ozempic", "2024-03-01 stop! Ozempic to=semaglutide", "2024-03-01 start! Rybelsus"],
        ["2024-01-10.. ongoing"],
    ),
    "notes of one day": (
        ["2024-01-10 stop! note=a", "2024-01-10 start! note=b"],
        ["2024-01-10..2024-01-10 discontinued unknown"],
    ),
    "a class word stands for its one drug": (
        ["2024-01-10 start! Lipitor", "2024-03-01 stop! statin"],
        ["2024-01-10..2024-03-01 discontinued unknown"],
    ),
    "no use by the patient": (
        [f"2024-01-10 {event}" for event in ("other", "allergy", "considered", "not_taken", "given")],
        [],
    ),
}


def outline(episode):
    dates = f"{MARKS[episode.start_basis]}{episode.start_date}..{MARKS[episode.end_basis]}{episode.end_date}"
    return " ".join(filter(None, [dates, episode.status, episode.reason, "conflict" * episode.conflict]))


@pytest.mark.parametrize(("lines", "expected"), CASES.values(), ids=CASES)
def test_story(story, lines, expected):
    assert list(map(outline, fold_mentions(story(*lines)))) == expected


def test_brand_and_generic_are_one_drug_with_every_note(story):
    (episode,) = fold_mentions(story("2024-01-10 start! Lasix", f"2024-03-01 stop furosemide {COUGH}"))
    assert (episode.drug, episode.rxcui, episode.note_ids) == ("furosemide", "4603", "p1:2024-01-10;p1:2024-03-01")
    assert (episode.reason_category, episode.reason_text) == ("Adverse_Event", "cough")


def test_a_switch_links_the_drugs_and_shares_its_date(story):
    sentence = "Switched from lisinopril to losartan on 2024-02-02."
    old, new = fold_mentions(
        story(f"2024-03-01 stop why=switch on=2024-02-02 | {sentence}", f"2024-03-01 start losartan | {sentence}")
    )
    assert (old.switched_to, old.end_date) == ("losartan", "2024-02-02")
    assert outline(new) == "2024-02-02.. ongoing"


@pytest.mark.parametrize(("field", "word"), [("patient_id", "patient"), ("note_date", "date")])
def test_nothing_is_invented(story, field, word):
    with pytest.raises(MedtrailError, match=f"has no {word}"):
        fold_mentions([replace(story(START)[0], **{field: ""})])


@st.composite
def lines(draw):
    day = date(2024, 1, 1) + timedelta(15 * draw(st.integers(0, 6)))
    event = draw(st.sampled_from(EVENTS[:8] * 3 + EVENTS)) + draw(st.sampled_from(["", "!"]))
    when, words = draw(
        st.sampled_from(
            [
                *[("", "it was so at the time"), ("", "")] * 2,
                (day, "today"),
                (day - timedelta(14), "it was two weeks ago"),
                (day + timedelta(7), "next week"),
                ("2024-01-01", "since January 2024"),
                ("2023-01-01", "in 2023"),
            ]
        )
    )
    drug, reason = draw(st.sampled_from(["Lipitor", "Lipitor", "Crestor", "statin"])), draw(st.sampled_from(REASONS))
    return f"{day} {event} {drug} why={reason} on={when} note={day}-{draw(st.integers(1, 2))} | {words}"


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(lines(), max_size=14), st.randoms(use_true_random=True))
def test_any_story_gives_sound_episodes_in_any_order(story, told, random):
    mentions = story(*told)
    episodes = fold_mentions(mentions)
    random.shuffle(mentions)
    row = row_getter(EPISODE_COLUMNS)
    assert list(map(row, fold_mentions(mentions))) == list(map(row, episodes))
    for episode, following in zip(episodes, [*episodes[1:], None], strict=False):
        assert bool(episode.end_date) == bool(episode.reason) == (episode.status != "ongoing")
        assert episode.start_date <= (episode.end_date or episode.start_date)
        if following and following.drug == episode.drug:
            assert episode.status == "discontinued"
            assert episode.end_date <= following.start_date
