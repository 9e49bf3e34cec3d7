"""Proportions and Kaplan-Meier estimates, with 95% intervals."""

from collections import Counter
from dataclasses import dataclass
from math import exp, log, sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, slots=True)
class Share:
    """So many patients of so many."""

    count: int
    total: int

    @property
    def value(self) -> float:
        """The proportion."""
        return self.count / self.total

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's score interval."""
        middle = (self.count + _Z**2 / 2) / (self.total + _Z**2)
        half = _Z * sqrt(self.count * (1 - self.value) + _Z**2 / 4) / (self.total + _Z**2)
        return max(middle - half, 0.0), min(middle + half, 1.0)


@dataclass(frozen=True, slots=True)
class Step:
    """A curve's value at the end of a day. The counts are None where they are withheld."""

    day: int
    stopped: int | None  # so far
    followed: int | None  # still taking the drug and under observation
    survival: float
    low: float
    high: float


def kaplan_meier(stops: Counter[int], censored: Counter[int]) -> list[Step]:
    """Return a step for each day with a stop, given the patients who stopped or were censored on each day.

    The interval is Greenwood's, on the log-log scale.
    """
    at_risk, stopped = stops.total() + censored.total(), 0
    survival, variance = 1.0, 0.0
    steps = []
    for day in sorted(stops.keys() | censored.keys()):
        events = stops[day]
        survival *= 1 - events / at_risk
        if events < at_risk:
            variance += events / (at_risk * (at_risk - events))
        at_risk -= events + censored[day]
        stopped += events
        if events:
            spread = exp(_Z * sqrt(variance) / -log(survival)) if survival else 1.0
            steps.append(Step(day, stopped, at_risk, survival, survival**spread, survival ** (1 / spread)))
    return steps
