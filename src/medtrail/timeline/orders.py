"""Compare the notes' episodes with the structured record of orders."""

import re
import sys
from collections import defaultdict
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from typing import NamedTuple

from medtrail.errors import MedtrailError
from medtrail.names.finder import NameFinder
from medtrail.names.lexicon import Lexicon, combine
from medtrail.reading.log import ReadingLog
from medtrail.reading.notes.layout import PATIENT_NAMES
from medtrail.reading.options import ReadOptions
from medtrail.reading.tables import Table, read_table
from medtrail.reading.tables.dates import DateColumn
from medtrail.text.document import Document
from medtrail.timeline.episodes import DISCONTINUED, Episode
from medtrail.timeline.observation import BOUND
from medtrail.timeline.patients import Patient

ORDER_COLUMNS: dict[str, type] = {
    "order_start": str,
    "order_end": str,
    "stop_only_in_notes": bool,
    "order_still_active": bool,
}
_DRUG_NAMES = (
    "drug drug_name medication medication_name med_name generic_name ingredient drug_source_value description name"
).split()
_CODE_NAMES = "rxcui rxnorm rxnorm_code rxnorm_id code".split()
_START_NAMES = "start start_date order_start order_start_date drug_exposure_start_date starttime order_date".split()
_END_NAMES = (
    "end end_date order_end order_end_date drug_exposure_end_date stop stop_date stoptime enddate discontinue_date"
).split()
_GRACE = timedelta(days=7)  # for the paperwork to follow a stop
_LEAD = timedelta(days=30)  # by which an order may come before or after the start that a note gives
_OPEN = "9999-12-31"
_BRACKETS = re.compile(r"\(.*?\)|\[.*?\]")


class Order(NamedTuple):
    """One order. An open one ends on the last day of the calendar."""

    drug: str
    start: str
    end: str


class Comparison(NamedTuple):
    """The values of `ORDER_COLUMNS` for one episode."""

    order_start: str
    order_end: str
    stop_only_in_notes: bool
    order_still_active: bool


class Orders:
    """A file of orders, by patient. `log` holds the warnings."""

    def __init__(self, path: Path, lexicon: Lexicon, options: ReadOptions) -> None:
        self.log = ReadingLog()
        self.patients_found = 0
        self._by_patient: dict[str, list[Order]] = defaultdict(list)
        self._finder = NameFinder(lexicon)
        self._by_code = {term.concept.rxcui: term.concept.drug for term in lexicon.terms.values() if term.concept.rxcui}
        expected = [*PATIENT_NAMES, *_DRUG_NAMES, *_CODE_NAMES, *_START_NAMES, *_END_NAMES]
        self._read(read_table(path, expect=expected), options)

    def _read(self, table: Table, options: ReadOptions) -> None:
        patient = table.require_column(*PATIENT_NAMES, *filter(None, [options.patient_column]))
        name, code = table.find_column(*_DRUG_NAMES), table.find_column(*_CODE_NAMES)
        if not (name or code):
            raise table.missing_column("drug or rxcui")
        starts = DateColumn(table, table.require_column(*_START_NAMES), options.date_order)
        # JSON Lines may leave out the end of an open order.
        end_column = table.find_column(*_END_NAMES) or ("end" if table.open_ended else table.require_column("end"))
        ends = DateColumn(table, end_column, options.date_order)
        identify = cache(self._identify)
        for row in table:
            start, end = starts.read(row), ends.read(row)
            if start and end and end < start:
                self.log.warn(row.place, "this order ends before it starts, and was left out")
            elif not (start and row.text(patient)):
                self.log.warn(row.place, "this order has no patient or no start, and was left out")
            elif drug := identify(row.text(name), row.text(code)):
                order = Order(drug, sys.intern(str(start)), sys.intern(str(end or _OPEN)))
                self._by_patient[row.text(patient)].append(order)
            else:
                self.log.warn(row.place, "this order has no drug name and no ingredient's RxCUI, and was left out")
        if not self._by_patient:
            raise MedtrailError(f"{table.name}: no order has a patient, a start, and a drug name or ingredient's RxCUI")

    def _identify(self, name: str, code: str) -> str:
        """Return the ingredient of an order such as "Zestril 10 MG Oral Tablet"."""
        if drug := self._by_code.get(code) or self._by_code.get(name):
            return drug
        if concept := self._finder.lexicon.lookup(name):
            return concept.drug
        for text in (_BRACKETS.sub(" ", name), name):
            found = {candidate.concept for candidate in self._finder.find(Document(text))}
            # "Losartan potassium" is a drug and its salt.
            for kind in ("drug", "supplement"):
                if concepts := [one for one in found if one.kind == kind and one.drug in self._finder.lexicon.concepts]:
                    return combine(concepts).drug
        return "" if name.isdecimal() else name.lower()

    def compare(self, patient: Patient) -> list[Comparison]:
        """Return a comparison for each of a patient's episodes."""
        orders = self._by_patient.get(patient.patient_id, [])
        self.patients_found += bool(orders)
        return [
            _compare(episode, [order for order in orders if order.drug == episode.drug], patient.episodes)
            for episode in patient.episodes
        ]


def _compare(episode: Episode, orders: list[Order], episodes: list[Episode]) -> Comparison:
    others = [other for other in episodes if other.drug == episode.drug and other is not episode]
    # An episode with no dated start may reach back to the end of the one before it.
    before = max((other.end_date for other in others if "" < other.end_date <= episode.start_date), default="")
    opens = max(before, "" if episode.start_basis == BOUND else _shifted(episode.start_date, -_LEAD))
    stopped = episode.status == DISCONTINUED
    closes = _shifted(max(episode.end_date, episode.ended.latest), _GRACE) if stopped and episode.ended else _OPEN
    restart = min((other.start_date for other in others if other.start_date >= episode.last_day), default=_OPEN)
    matched = [order for order in orders if order.start < min(closes, restart) and order.end > opens]
    if not matched:
        return Comparison("", "", stopped, False)
    start, end = min(order.start for order in matched), max(order.end for order in matched)
    return Comparison(start, "" if end == _OPEN else end, stopped and end == _OPEN, stopped and end > closes)


def _shifted(day: str, by: timedelta) -> str:
    return str(min(max(date.fromisoformat(day), date.min + _LEAD), date.max - _LEAD) + by)
