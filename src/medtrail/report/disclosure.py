"""Decide which counts may be shown: none that is small, and none from which subtraction gives a small one."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from medtrail.report.statistics import Share, Step

SMALLEST_COUNT = 11
_MOST_PARTS = 10


@dataclass(frozen=True, slots=True)
class Split:
    """The parts of a total that are shown, largest first. No patient is in two parts."""

    total: int = 0
    shown: dict[str, int] = field(default_factory=dict)
    complements: frozenset[str] = frozenset()  # large enough, but withheld to protect another count

    @property
    def rest(self) -> int:
        """The patients in no part that is shown."""
        return self.total - sum(self.shown.values())

    def share(self, part: str) -> Share | None:
        """Return a part's share of the total, if it is shown."""
        return Share(self.shown[part], self.total) if part in self.shown else None


@dataclass(frozen=True, slots=True)
class Threshold:
    """The smallest count that may be shown or worked out. With 0, everything is shown."""

    smallest: int = SMALLEST_COUNT

    def is_small(self, count: int) -> bool:
        """Tell whether a count, or a difference of counts, points to a few patients."""
        return 0 < abs(count) < self.smallest

    def allows(self, count: int, related: Iterable[int | None] = ()) -> bool:
        """Tell whether a count may be shown beside others that hold it or that it holds."""
        return count >= self.smallest and not any(other and self.is_small(other - count) for other in related)

    def split(
        self,
        total: int,
        counts: Counter[str],
        members: Sequence[Split] = (),
        related: Callable[[str], Iterable[int | None]] = lambda part: (),
        related_to_sum: Sequence[int | None] = (),
    ) -> Split:
        """Choose the parts to show, withholding the smallest until what is left over is not small either.

        For a class, `members` are the same split of its drugs, which a reader can take away from it.
        """
        shown: dict[str, int] = {}
        for part, count in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
            inner = [member.shown.get(part, 0) for member in members]
            restores = any(part in member.complements for member in members)
            if len(shown) < _MOST_PARTS and not restores and self.allows(count, [sum(inner), *inner, *related(part)]):
                shown[part] = count
        while shown and not self._leaves_enough(total, shown, members, related_to_sum):
            shown.popitem()
        large = {part for part, count in counts.items() if count >= self.smallest}
        return Split(total, shown, frozenset(large - shown.keys()))

    def _leaves_enough(
        self, total: int, shown: dict[str, int], members: Sequence[Split], related: Sequence[int | None]
    ) -> bool:
        rest = total - sum(shown.values())
        inner = [member.total - sum(member.shown.get(part, 0) for part in shown) for member in members]
        differences = [rest, rest - sum(inner), *(rest - other for other in inner)]
        return self.allows(total - rest, related) and not any(map(self.is_small, differences))

    def coarsen(self, steps: Sequence[Step], patients: int, related: Sequence[int | None] = ()) -> list[Step]:
        """Keep the points of a curve between which enough patients stopped. Their values stay exact."""
        kept: list[Step] = []
        stopped = lost = 0
        for step in steps:
            assert step.stopped is not None and step.followed is not None
            if step.stopped - stopped < self.smallest or self.is_small(step.followed):
                continue
            if self.is_small(patients - step.stopped):
                continue
            stopped = step.stopped
            # The fall in the number followed, less the stops, is the number censored: a count like any other.
            censored = patients - stopped - step.followed
            if self.is_small(censored - lost):
                step = replace(step, followed=None)
            else:
                lost = censored
            kept.append(step)
        while kept and not self.allows(kept[-1].stopped or 0, related):
            kept.pop()
        return kept
