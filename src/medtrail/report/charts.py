"""The geometry of the page's pictures. The templates turn it into SVG."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from math import ceil

from medtrail.report.statistics import Step

_DAY_STEPS = (1, 2, 7, 14, 30, 60, 90, 180, 365, 730, 1825, 3650)
_MOST_TICKS = 6


@dataclass(frozen=True, slots=True)
class CurveFrame:
    """The axes of one or several curves, in the units of a picture of `width` by `height`."""

    days: int
    tick: int
    width: int
    height: int
    left: int = 44
    top: int = 10

    @classmethod
    def around(cls, curves: Iterable[Sequence[Step]], width: int, height: int) -> "CurveFrame":
        """Return axes that hold every step."""
        longest = max(max(steps[-1].day for steps in curves), 1)
        tick = next((step for step in _DAY_STEPS if longest <= step * _MOST_TICKS), ceil(longest / _MOST_TICKS))
        return cls(ceil(longest / tick) * tick, tick, width, height)

    @property
    def ticks(self) -> range:
        """The days that are labelled."""
        return range(0, self.days + 1, self.tick)

    def x(self, day: int) -> float:
        """Return a day's place."""
        return round(self.left + day / self.days * (self.width - self.left - 16), 1)

    def y(self, share: float) -> float:
        """Return a proportion's place."""
        return round(self.top + (1 - share) * (self.height - self.top - 42), 1)

    def line(self, steps: Sequence[Step]) -> str:
        """Return the path of a curve."""
        return f"M{self.x(0)} {self.y(1)}" + "".join(f"H{self.x(step.day)}V{self.y(step.survival)}" for step in steps)

    def band(self, steps: Sequence[Step]) -> str:
        """Return the outline of a curve's interval."""
        upper = "".join(f"H{self.x(step.day)}V{self.y(step.high)}" for step in steps)
        lower = "".join(f"V{self.y(step.low)}H{self.x(step.day)}" for step in reversed(steps))
        return f"M{self.x(steps[0].day)} {self.y(steps[0].high)}{upper}{lower}Z"


@dataclass(frozen=True, slots=True)
class Calendar:
    """The time axis of one patient's picture, between `left` and `right`."""

    first: date
    last: date
    left: int = 190
    right: int = 960

    @classmethod
    def around(cls, days: Sequence[str]) -> "Calendar":
        """Return an axis that holds these ISO dates."""
        return cls(date.fromisoformat(min(days)), date.fromisoformat(max(days)))

    @property
    def ticks(self) -> list[str]:
        """A few evenly spaced dates."""
        span = self.last - self.first
        return sorted({(self.first + span * part / 4).isoformat() for part in range(5)})

    def x(self, day: str) -> float:
        """Return the place of an ISO date."""
        span = (self.last - self.first).days
        along = (date.fromisoformat(day) - self.first).days / span if span else 0.5
        return round(self.left + along * (self.right - self.left), 1)
