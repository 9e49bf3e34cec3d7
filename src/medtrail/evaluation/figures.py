"""Turn tallies into figures, with bootstrap intervals over notes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from medtrail.evaluation.tally import CONFIDENCE_BINS, EXTRA, HIT, MISSED, NEITHER, Key, Tally
from medtrail.labels import CATEGORIES, EVENTS, KINDS, REASONS, STATUSES

RESAMPLES = 1000
CLASSES = {"kind": KINDS, "status": STATUSES, "event": EVENTS, "reason_category": CATEGORIES, "reason": REASONS}

Values = NDArray[np.float64]  # a figure on the notes as they are, then on each resample; NaN where it does not apply


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float


class Totals:
    """Counts summed over the notes, and over seeded resamples of them.

    The same notes get the same resamples, so the difference of two models' `Values` is a paired bootstrap.
    """

    def __init__(self, tallies: Sequence[Tally], seed: int = 0) -> None:
        self._columns = {key: at for at, key in enumerate(sorted({key for tally in tallies for key in tally}))}
        counts = np.zeros((len(tallies), len(self._columns)))
        for row, tally in enumerate(tallies):
            counts[row, [self._columns[key] for key in tally]] = list(tally.values())
        rng, notes = np.random.default_rng(seed), len(tallies)
        draws = (np.bincount(rng.integers(notes, size=notes), minlength=notes) for _ in range(RESAMPLES))
        self._sums = np.array([counts.sum(0), *(draw @ counts for draw in draws)])

    def __getitem__(self, key: Key) -> Values:
        return self._sums[:, self._columns[key]] if key in self._columns else np.zeros(RESAMPLES + 1)

    def predicts(self, table: str) -> bool:
        """Tell whether the model fills the column behind a table."""
        return table not in CLASSES or table == "kind" or bool(self["predicted", table, HIT][0])

    def support(self, table: str, name: str) -> Values:
        """Return how many labels a class has."""
        return self[table, name, HIT] + self[table, name, MISSED]

    def precision(self, table: str, name: str) -> Values:
        """Return the share of a class's predictions that are right."""
        return _ratio(self[table, name, HIT], self[table, name, HIT] + self[table, name, EXTRA])

    def recall(self, table: str, name: str) -> Values:
        """Return the share of a class's labels that are found."""
        return _ratio(self[table, name, HIT], self.support(table, name))

    def f1(self, table: str, name: str) -> Values:
        """Return a class's F1."""
        hits = self[table, name, HIT]
        return _ratio(2 * hits, hits + self.support(table, name) + self[table, name, EXTRA])

    def mean_f1(self, table: str) -> Values:
        """Return the mean F1 of the classes that occur."""
        scores = np.array([self.f1(table, name) for name in CLASSES[table]])
        return _ratio(np.nansum(scores, 0), np.isfinite(scores).sum(0) * float(self.predicts(table)))


def _specificity(totals: Totals) -> Values:
    rejected = totals["sentence", "", NEITHER]
    return _ratio(rejected, rejected + totals["sentence", "", EXTRA])


def _calibration_error(totals: Totals) -> Values:
    right, wrong, claimed = (
        np.array([totals["confidence", str(level), part] for level in range(CONFIDENCE_BINS)])
        for part in (HIT, EXTRA, "sum")
    )
    return _ratio(np.abs(right - claimed).sum(0), (right + wrong).sum(0))


FIGURES: dict[str, Callable[[Totals], Values]] = {
    "mention": lambda totals: totals.f1("mention", "mention"),
    "status": lambda totals: totals.mean_f1("status"),
    "discontinued": lambda totals: totals.f1("status", "discontinued"),
    "reason": lambda totals: totals.mean_f1("reason_category"),
    "sensitivity": lambda totals: totals.recall("sentence", ""),
    "specificity": _specificity,
    "calibration_error": _calibration_error,
    "class": lambda totals: totals.f1("kind", "class"),
    "class_discontinued": lambda totals: totals.f1("class discontinued", "discontinued"),
    "unnamed": lambda totals: totals.f1("kind", "unnamed"),
}


def estimate(values: Values) -> Estimate | None:
    """Return a figure with its percentile interval, or None where it does not apply."""
    if np.isnan(values[0]):
        return None
    low, high = np.nanpercentile(values, [2.5, 97.5])
    return Estimate(round(float(values[0]), 4), round(float(low), 4), round(float(high), 4))


def figures(totals: Totals) -> dict[str, Estimate | None]:
    """Return the headline figures."""
    return {name: estimate(figure(totals)) for name, figure in FIGURES.items()}


def _ratio(top: Values, bottom: Values) -> Values:
    ratio: Values = np.divide(top, bottom, out=np.full(len(top), np.nan), where=bottom > 0)
    return ratio
