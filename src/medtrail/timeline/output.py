"""Write patients' episodes as a table, with the list of what the orders say otherwise."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from medtrail.extraction.filters import DrugFilter
from medtrail.timeline.episodes import EPISODE_COLUMNS, Episode
from medtrail.timeline.omop import save_exposures
from medtrail.timeline.orders import ORDER_COLUMNS, Comparison, Orders
from medtrail.timeline.patients import Patient
from medtrail.writing.athena import ConceptIds
from medtrail.writing.columns import Row, row_getter
from medtrail.writing.crosswalk import CROSSWALK
from medtrail.writing.files import staged
from medtrail.writing.record import beside
from medtrail.writing.tables import save_table

DISCREPANCIES = ".discrepancies.csv"
_LISTED = dict.fromkeys(("patient_id", "drug", "rxcui", "end_date", "end_basis", "reason", "note_ids"), str)
_FINDINGS = ("stop_only_in_notes", "order_still_active")
_row, _listed = row_getter(EPISODE_COLUMNS), row_getter(_LISTED)


def write_timeline(
    path: Path,
    patients: Iterable[Patient],
    drugs: DrugFilter | None = None,
    orders: Orders | None = None,
    concepts: ConceptIds | None = None,
) -> list[str]:
    """Write the episodes, whole or not at all, and return lines that sum them up. With `concepts`, write OMOP's."""
    tally = _Tally(drugs, orders)
    compared = tally.episodes(patients)
    undated = 0
    with staged(path, outdated=[beside(path, DISCREPANCIES), beside(path, CROSSWALK)]) as private:
        if concepts:
            undated = save_exposures(private, (episode for episode, _ in compared), concepts)
        else:
            columns = EPISODE_COLUMNS | ORDER_COLUMNS if orders else EPISODE_COLUMNS
            save_table(private, columns, ((*_row(episode), *comparison) for episode, comparison in compared))
        if orders:
            columns = {"finding": str, **_LISTED, "order_start": str, "order_end": str}
            save_table(beside(private, DISCREPANCIES), columns, tally.discrepancies)
    counts = tally.counts
    lines = [f"{path}: {_some(counts['episodes'] - undated, 'episode')} of {_some(counts['patients'], 'patient')}"]
    if undated:
        lines.append(f"left out {_some(undated, 'episode')} of past use with no date, which DRUG_EXPOSURE cannot hold")
    if orders:
        only, active = (counts[finding] for finding in _FINDINGS)
        lines.append(
            f"{path}{DISCREPANCIES}: {_some(only, 'stop')} that only the notes know,"
            f" and {active:,} with an order still active"
        )
    return lines


class _Tally:
    def __init__(self, drugs: DrugFilter | None, orders: Orders | None) -> None:
        self.counts: Counter[str] = Counter()
        self.discrepancies: list[Row] = []
        self._drugs, self._orders = drugs, orders

    def episodes(self, patients: Iterable[Patient]) -> Iterator[tuple[Episode, Comparison | tuple[()]]]:
        """Yield the wanted episodes, each with what the orders say of it."""
        for patient in patients:
            if self._drugs:
                kept = [one for one in patient.episodes if self._drugs.matches(one.drug, one.drug_class)]
                patient = replace(patient, episodes=kept)
            self.counts["patients"] += bool(patient.episodes)
            self.counts["episodes"] += len(patient.episodes)
            if not self._orders:
                yield from ((episode, ()) for episode in patient.episodes)
                continue
            for episode, comparison in zip(patient.episodes, self._orders.compare(patient), strict=True):
                for finding in _FINDINGS:
                    if getattr(comparison, finding):
                        self.counts[finding] += 1
                        self.discrepancies.append((finding, *_listed(episode), *comparison[:2]))
                yield episode, comparison


def _some(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
