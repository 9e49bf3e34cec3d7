"""The details are tested on given decisions, written inline as [name event], so that no model is involved."""

import re
from datetime import date

import pytest

from medtrail.details.rows import make_rows
from medtrail.labels import STATUS_OF
from medtrail.model.decision import Decision
from medtrail.names.candidate import LISTED, Candidate
from medtrail.names.lexicon import Lexicon
from medtrail.records import Note
from medtrail.text.document import Document

LEXICON = Lexicon()
MARK = re.compile(r"\[(\w+) (\w+)\]")
FRIDAY = date(2024, 3, 15)


def rows(marked, note_date=FRIDAY):
    document = Document(MARK.sub(r"\1", marked))
    decisions = []
    for mark in MARK.finditer(marked):
        start = len(MARK.sub(r"\1", marked[: mark.start()]))
        first, stop = document.token_at(start), document.token_at(start + len(mark[1]))
        candidate = Candidate(first, stop, LEXICON.lookup(mark[1]), LISTED)
        decisions.append(Decision(candidate, "drug", mark[2], STATUS_OF[mark[2]]))
    return make_rows(Note(document.text, note_date=note_date), document, decisions, 0, "test")


@pytest.mark.parametrize(
    ("marked", "doses"),
    [
        ("[Lasix continue] 40 mg daily and [aspirin continue] 81mg", ["40 mg", "81mg"]),
        ("[Lasix continue] ([furosemide continue]) 20 mg", ["20 mg", "20 mg"]),
        ("[Norco continue] 5/325 mg, [Lantus continue] 20 units", ["5/325 mg", "20 units"]),
        ("Gave 2 g IV [cefazolin given] and 40 mg of [Lasix given].", ["2 g", "40 mg"]),
        ("Gave [cefazolin given], 40 mg of [Lasix given].", ["", "40 mg"]),
        ("[aspirin continue] 81 mg [Lasix continue]", ["81 mg", ""]),
        ("Increase [sertraline increase] from 50 mg to 100 mg.", ["100 mg"]),
        ("[prednisone decrease] was reduced to 7.5 mg", ["7.5 mg"]),
        ("[cisplatin given] (75 mg/m2)", ["75 mg/m2"]),
        ("[metoprolol continue] 25 BID", ["25"]),
        ("On [digoxin continue], creatinine 1.2 mg/dL.", [""]),
        ("Took [warfarin past] 2 years ago.", [""]),
    ],
)
def test_dose(marked, doses):
    assert [row.dose for row in rows(marked)] == doses


@pytest.mark.parametrize(
    ("marked", "when"),
    [
        ("Stopped [Lasix stop] two weeks ago.", "2024-03-01"),
        ("Stopped [Lasix stop] 3/52 ago.", "2024-02-23"),
        ("She stopped taking [Lasix stop] about a month ago.", "2024-02-15"),
        ("Yesterday [Lasix stop] was stopped.", "2024-03-14"),
        ("Stop [Lasix stop] today.", "2024-03-15"),
        ("[Lasix stop] was stopped on 3/2/2024.", "2024-03-02"),
        ("[Lasix stop] was stopped on 3/2/2024. Seen on 25/01/2024.", "2024-02-03"),
        ("[Lasix stop] was stopped on 3/2/2024. Her GP will review.", "2024-02-03"),
        ("[Lasix stop] was stopped on 2023-11-20.", "2023-11-20"),
        ("[Lasix stop] was stopped on 5th January 2024.", "2024-01-05"),
        ("[Lasix stop] was stopped in November.", "2023-11-01"),
        ("[Lasix stop] was stopped on Monday.", "2024-03-11"),
        ("Will start [Lasix start] on Monday.", "2024-03-18"),
        ("Will start [Lasix start] in 2 weeks.", "2024-03-29"),
        ("Started [Lasix stop] in 2019 and stopped it in March 2021.", "2021-03-01"),
        ("Took [Lasix past] from 2018 to 2020.", "2020-01-01"),
        ("Was on [Lasix past] until June 2022.", "2022-06-01"),
        ("On [Lasix continue] since 2019.", "2019-01-01"),
        ("Last month she started [Lasix stop], which was stopped for cramps.", ""),
        ("Stop [Lasix stop] and follow up in 2 weeks.", ""),
        ("Hold [Lasix hold] until Monday.", ""),
        ("Hold [Lasix hold] for surgery on 4/2/2024.", ""),
        ("[Lasix stop] stopped 2/2 cramps.", ""),
        ("Increase [metformin increase] to 2000 mg.", ""),
        ("[Lasix stop] was stopped on 13/45/2020.", ""),
        ("Tried [Lasix past] years ago.", ""),
    ],
)
def test_event_date(marked, when):
    assert rows(marked)[0].event_date == when


def test_a_relative_time_needs_the_notes_date():
    assert rows("Stopped [Lasix stop] two weeks ago.", None)[0].event_date == ""
    assert rows("Stopped [Lasix stop] on March 2, 2024.", None)[0].event_date == "2024-03-02"


@pytest.mark.parametrize(
    ("marked", "planned"),
    [
        ("We will stop [Lasix stop].", True),
        ("Stop [Lasix stop].", True),
        ("[Lasix stop] is to be stopped.", True),
        ("She was told to hold [Lasix hold].", True),
        ("I am going to put her on [Lasix start].", True),
        ("STOP taking:\n[naproxen stop]", True),
        ("[Lasix stop] was stopped.", False),
        ("She had to stop [Lasix stop].", False),
        ("He did not stop [Lasix continue].", False),
        ("He quit [Lasix stop].", False),
        ("Takes [Lasix continue].", False),
        ("We will recheck labs because [Lasix start] was started.", False),
    ],
)
def test_planned(marked, planned):
    assert rows(marked)[0].planned is planned


@pytest.mark.parametrize(
    ("marked", "replacements"),
    [
        ("Changed from [Zocor stop] to [Crestor start].", ["rosuvastatin", ""]),
        ("[Heparin stop] was replaced by [argatroban start].", ["argatroban", ""]),
        ("Start [losartan start] in place of [lisinopril stop].", ["", "losartan"]),
        ("[Cefepime stop] -> [ceftriaxone start]", ["ceftriaxone", ""]),
        ("[Zocor stop] caused cramps. She was switched to [Zetia start].", ["ezetimibe", ""]),
        ("Stopped [lisinopril stop] and started [losartan start].", ["losartan", ""]),
        ("Stopped [lisinopril stop] and started [metformin start].", ["", ""]),
        ("Stopped [aspirin stop]. Changed [Zocor stop] to [Crestor start].", ["", "rosuvastatin", ""]),
        ("Stopped [Zocor stop]; may switch to [Crestor considered].", ["", ""]),
    ],
)
def test_switched_to(marked, replacements):
    assert [row.switched_to for row in rows(marked)] == replacements
