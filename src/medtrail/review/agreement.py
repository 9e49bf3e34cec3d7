"""Cohen's kappa between two reviewers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from medtrail.evaluation.figures import Estimate, estimate

_RESAMPLES = 2000

Ratings = list[tuple[str, str]]  # what each of the two said of the things in one note or patient


@dataclass(frozen=True, slots=True)
class Agreement:
    """How well two reviewers agree. Kappa is None where both only ever gave one and the same answer."""

    count: int
    observed: float
    kappa: Estimate | None


def agreement(items: Sequence[Ratings]) -> Agreement | None:
    """Return kappa with a bootstrap interval over the items, or None if nothing was rated."""
    names = {name: at for at, name in enumerate(sorted({name for item in items for pair in item for name in pair}))}
    if not names:
        return None
    tables = np.zeros((len(items), len(names), len(names)))
    for row, item in enumerate(items):
        for first, second in item:
            tables[row, names[first], names[second]] += 1
    draws = np.random.default_rng(0).multinomial(len(items), [1 / len(items)] * len(items), _RESAMPLES + 1)
    draws[0] = 1
    sums = np.tensordot(draws, tables, 1)
    with np.errstate(invalid="ignore", divide="ignore"):
        shares = sums / sums.sum((1, 2), keepdims=True)
        observed, chance = shares.trace(axis1=1, axis2=2), (shares.sum(1) * shares.sum(2)).sum(1)
        kappas = (observed - chance) / (1 - chance)
    return Agreement(int(sums[0].sum()), float(observed[0]), estimate(kappas))
