"""Figures of a stratified sample, weighted up to all notes or patients, with 95% intervals.

The intervals come from a Bayesian bootstrap within each stratum. That alone would give 100% to 100% wherever no error
was seen, so each replicate holds one more observation: an error in half of them and a success in the others, placed in
the most thinly sampled stratum where it could occur. For a simple random sample this is the exact mid-P interval.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from medtrail.evaluation.tally import EXTRA, HIT, MISSED, NEITHER, Key, Tally

REPLICATES = 4000
# Each figure is the share of its first cell among that cell and the errors. F1 counts a hit twice.
MEASURES = {
    "sensitivity": (HIT, (MISSED,)),
    "specificity": (NEITHER, (EXTRA,)),
    "ppv": (HIT, (EXTRA,)),
    "npv": (NEITHER, (MISSED,)),
    "f1": (HIT, (MISSED, EXTRA)),
}

Values = NDArray[np.float64]  # the estimate, and then its replicates


class WeightedSample:
    """The tallies of the labelled items by stratum, and the strata's full sizes. No stratum may be without items."""

    def __init__(self, tallies: Mapping[str, Sequence[Tally]], sizes: Mapping[str, int]) -> None:
        self._rng = np.random.default_rng(0)
        self._strata = [tallies[name] for name in sizes]
        self._sizes = np.array(list(sizes.values()), float)
        self._weights = self._sizes / [len(stratum) for stratum in self._strata]
        self._draws = [self._rng.exponential(size=(REPLICATES + 1, len(stratum))) for stratum in self._strata]
        for draws in self._draws:
            draws[0] = 1
        self._masses = np.column_stack([draws.sum(1) for draws in self._draws])

    def count(self, key: Key) -> int:
        """Return a cell's plain count in the sample."""
        return int(sum(tally.get(key, 0) for stratum in self._strata for tally in stratum))

    def values(self, table: str, name: str, measure: str) -> Values:
        """Return one of `MEASURES` for a class. All are NaN if the sample has nothing to measure it on."""
        success, errors = MEASURES[measure]
        cells = {cell: self._sums((table, name, cell)) for cell in (HIT, EXTRA, success, *errors)}
        good, bad = cells[success], np.sum([cells[cell] for cell in errors], axis=0)
        if not (good[0].any() or bad[0].any()):
            return np.full(REPLICATES + 1, np.nan)
        predicted = cells[HIT][0] + cells[EXTRA][0] > 0
        one_more = self._rng.exponential(size=REPLICATES + 1)
        is_error = self._rng.random(REPLICATES + 1) < 0.5
        one_more[0] = 0
        masses = self._masses.copy()
        for sums, kinds, added in ((good, (success,), one_more * ~is_error), (bad, errors, one_more * is_error)):
            # The model can be right or wrong in saying yes only in a stratum where it says yes.
            possible = predicted if predicted.any() and {HIT, EXTRA}.issuperset(kinds) else True
            stratum = np.argmax(self._weights * possible)
            sums[:, stratum] += added
            masses[:, stratum] += added
        right, wrong = (good / masses) @ self._sizes * (2 if measure == "f1" else 1), (bad / masses) @ self._sizes
        shares: Values = right / (right + wrong)
        return shares

    def _sums(self, key: Key) -> Values:
        """Return a cell's sum in each replicate (rows) and stratum (columns)."""
        pairs = zip(self._draws, self._strata, strict=True)
        return np.column_stack([draws @ [tally.get(key, 0) for tally in stratum] for draws, stratum in pairs])
