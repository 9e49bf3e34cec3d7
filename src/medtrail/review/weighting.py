"""Figures of a stratified sample, weighted up to all notes or patients, with 95% intervals.

The intervals come from a Bayesian bootstrap within each stratum. That alone would take a stratum in which no error was
seen to hold none, so each replicate gets one more observation: an error in half of them and a success in the others,
placed in the most heavily weighted stratum where it could occur. For a simple random sample this is the exact mid-P
interval. Where the opposite outcome was seen in another stratum, that one gets an observation without it, since a
stratum need not hold nothing but errors, or successes, just because its sample does.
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
        rng = np.random.default_rng(0)
        self._strata = [tallies[name] for name in sizes]
        self._sizes = np.array(list(sizes.values()), float)
        self._weights = self._sizes / [len(stratum) for stratum in self._strata]
        self._draws = [rng.exponential(size=(REPLICATES + 1, len(stratum))) for stratum in self._strata]
        for draws in self._draws:
            draws[0] = 1
        self._masses = np.column_stack([draws.sum(1) for draws in self._draws])
        # The weights of the added observations: by success or error, by own or opposite stratum, and by replicate.
        self._added = rng.exponential(size=(2, 2, REPLICATES + 1))
        self._added[0, :, ::2] = self._added[1, :, 1::2] = self._added[1, :, 0] = 0

    def count(self, key: Key) -> int:
        """Return a cell's plain count in the sample."""
        return int(sum(tally.get(key, 0) for stratum in self._strata for tally in stratum))

    def values(self, table: str, name: str, measure: str, has_negatives: bool = False) -> Values:
        """Return one of `MEASURES` for a class. All are NaN if the sample has nothing to measure it on."""
        success, errors = MEASURES[measure]
        cells = {cell: self._sums((table, name, cell)) for cell in (HIT, EXTRA, MISSED, NEITHER)}
        sums = np.array([cells[success], np.sum([cells[cell] for cell in errors], axis=0)])
        if not sums[:, 0].any():
            return np.full(REPLICATES + 1, np.nan)
        masses = self._masses.copy()
        for side, kinds in enumerate(([success], errors)):
            possible = np.any([_could_hold(cells, kind, has_negatives) for kind in kinds], axis=0)
            own = np.argmax(self._weights * possible)
            sums[side, :, own] += self._added[side, 0]
            masses[:, own] += self._added[side, 0]
            opposites = sums[1 - side, 0] * self._weights
            if opposites.any() and opposites.argmax() != own:
                masses[:, opposites.argmax()] += self._added[side, 1]
        right, wrong = (sums / masses) @ self._sizes
        right *= 2 if measure == "f1" else 1
        shares: Values = right / (right + wrong)
        return shares

    def _sums(self, key: Key) -> Values:
        """Return a cell's sum in each replicate (rows) and stratum (columns)."""
        pairs = zip(self._draws, self._strata, strict=True)
        return np.column_stack([draws @ [tally.get(key, 0) for tally in stratum] for draws, stratum in pairs])


def _could_hold(cells: Mapping[str, Values], cell: str, has_negatives: bool) -> NDArray[np.bool_]:
    """Tell in which strata a cell can occur: where the model was seen to give that answer, rightly or not."""
    said_yes, said_no = cells[HIT][0] + cells[EXTRA][0] > 0, cells[MISSED][0] + cells[NEITHER][0] > 0
    if not has_negatives:  # nothing counts the model's silences, and any note may hide a missed mention
        said_no[:] = True
    seen: NDArray[np.bool_] = said_yes if cell in (HIT, EXTRA) else said_no
    return seen if seen.any() else said_yes | said_no
