"""Read the structured record of orders, and compare the notes' episodes with it."""

from collections import defaultdict
from datetime import date, timedelta
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from medtrail.errors import MedtrailError
from medtrail.names.lexicon import Lexicon
from medtrail.reading.log import ReadingLog
from medtrail.reading.options import ReadOptions
from medtrail.timeline.episodes import DISCONTINUED, Episode
from medtrail.timeline.observation import BOUND, NEVER
from medtrail.timeline.order_files import Order, read_orders
from medtrail.timeline.patients import Patient

_GRACE = timedelta(days=7)  # for the paperwork to follow a stop
_LEAD = timedelta(days=30)  # by which an order may come before the start that a note gives


class Comparison(NamedTuple):
    """What the orders say of one episode."""

    order_start: str
    order_end: str
    stop_only_in_notes: bool
    order_still_active: bool


ORDER_COLUMNS: dict[str, type] = Comparison.__annotations__


class Orders:
    """A file of orders, by patient."""

    def __init__(self, path: Path, lexicon: Lexicon, options: ReadOptions) -> None:
        self._path, self._log = path, ReadingLog()
        self._patients = self._patients_found = 0
        self._by_patient: dict[str, list[Order]] = defaultdict(list)
        for patient_id, order in read_orders(path, lexicon, options, self._log):
            self._by_patient[patient_id].append(order)
        if not self._by_patient:
            raise MedtrailError(f"{path}: no orders in it")

    @property
    def warnings(self) -> list[str]:
        """What was odd in the file, and whether its patients are those that were compared with it."""
        if self._patients and not self._patients_found:
            return [*self._log.warnings, f"{self._path}: none of its patient ids is in the notes; 007 is not 7"]
        return self._log.warnings

    def compare(self, patient: Patient) -> list[Comparison]:
        """Return a comparison for each of a patient's episodes."""
        orders = self._by_patient.get(patient.patient_id, [])
        self._patients += 1
        self._patients_found += bool(orders)
        comparisons = []
        for _, of_one_drug in groupby(patient.episodes, attrgetter("drug")):
            episodes = list(of_one_drug)
            own = [order for order in orders if order.drug in (episodes[0].drug, episodes[0].rxcui)]
            for before, episode, after in zip([None, *episodes], episodes, [*episodes[1:], None], strict=False):
                comparisons.append(_compare(episode, _orders_of(episode, own, before, after)))
        return comparisons


def _orders_of(episode: Episode, orders: list[Order], before: Episode | None, after: Episode | None) -> list[Order]:
    """Return the orders that run during an episode, or begin after its end and belong to no later one."""
    opens = max(before.end_date if before else "", _earliest_order(episode))
    closes = max(episode.end_date, _earliest_order(after)) if after else NEVER
    return [order for order in orders if order.end > opens and order.start < closes]


def _earliest_order(episode: Episode) -> str:
    return "" if episode.start_basis == BOUND else _shifted(episode.start_date, -_LEAD)


def _compare(episode: Episode, orders: list[Order]) -> Comparison:
    stopped = episode.status == DISCONTINUED
    if not orders:
        return Comparison("", "", stopped, False)
    start, end = min(order.start for order in orders), max(order.end for order in orders)
    only_in_notes = still_active = False
    if stopped:
        ends = [order.end for order in orders if order.start <= episode.latest_end]
        only_in_notes = max(ends, default=NEVER) == NEVER
        still_active = end > _shifted(episode.latest_end, _GRACE)
    return Comparison(start, "" if end == NEVER else end, only_in_notes, still_active)


def _shifted(day: str, by: timedelta) -> str:
    return str(min(max(date.fromisoformat(day), date.min + _LEAD), date.max - _LEAD) + by)
