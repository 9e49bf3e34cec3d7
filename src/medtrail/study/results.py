"""What a study finds: tables and charts, in sections."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import ceil, floor

from medtrail.writing.columns import Row

Point = tuple[float, float]

OTHER_NOTES = "The paper's figures were measured on other notes, which are not public: they are context, not a target."
_SIGNIFICANT = 0.05


@dataclass(frozen=True, slots=True)
class Table:
    """A table of the page, and the file `name`.csv. None in a cell means that the figure does not apply."""

    name: str
    title: str
    hint: str
    columns: Sequence[str]
    rows: Sequence[Row]
    shown: int | None = None  # how many rows the page holds, if not all

    @property
    def is_text(self) -> list[bool]:
        """For each column, whether it holds text and not numbers."""
        return [any(isinstance(row[place], str) for row in self.rows) for place in range(len(self.columns))]


@dataclass(frozen=True, slots=True)
class Chart:
    """Lines of a figure between 0 and 1 against a setting, with their places in a picture."""

    title: str
    x_label: str
    lines: Mapping[str, Sequence[Point]]
    width: int = 520
    height: int = 280

    @property
    def x_ticks(self) -> list[float]:
        """Every setting that was tried."""
        return sorted({x for line in self.lines.values() for x, _ in line})

    @property
    def y_ticks(self) -> list[float]:
        """Round values that enclose the lines."""
        values = [100 * y for line in self.lines.values() for _, y in line]
        step = next(step for step in (1, 2, 5, 10, 20) if max(values) - min(values) <= 5 * step)
        low = floor(min(values) / step)
        return [tick * step / 100 for tick in range(low, max(ceil(max(values) / step), low + 1) + 1)]

    def x(self, setting: float) -> float:
        """Return a setting's place."""
        return round(48 + _along(setting, self.x_ticks) * (self.width - 64), 1)

    def y(self, value: float) -> float:
        """Return a value's place."""
        return round(self.height - 42 - _along(value, self.y_ticks) * (self.height - 52), 1)


@dataclass(frozen=True, slots=True)
class Section:
    """A part of the page."""

    title: str
    tables: Sequence[Table]
    charts: Sequence[Chart] = ()


@dataclass(frozen=True, slots=True)
class Results:
    """A whole study. Its first table is the headline."""

    title: str
    paper: str
    findings: Sequence[str]
    notices: Sequence[str]
    sections: Sequence[Section]

    def tables(self) -> Iterator[Table]:
        """Yield every table, in the page's order."""
        return (table for section in self.sections for table in section.tables)


def cell_text(value: object) -> str:
    """Return a cell as people read it."""
    if isinstance(value, float):
        return "<0.001" if 0 < value < 0.001 else f"{value:.3f}"
    return "n/a" if value is None else f"{value:,}" if isinstance(value, int) else str(value)


def settings_text(settings: Mapping[str, object]) -> str:
    """Return what a grid search chose, as a cell."""
    return ", ".join(f"{name}={value}" for name, value in settings.items())


def verdict(difference: float, p: float | None) -> str:
    """Return the verb that compares two methods."""
    if p is None or p >= _SIGNIFICANT:
        return "does not differ clearly from"
    return "beats" if difference > 0 else "does worse than"


def _along(value: float, ticks: Sequence[float]) -> float:
    return (value - ticks[0]) / (ticks[-1] - ticks[0] or 1)
