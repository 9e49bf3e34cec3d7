"""The report's figures as plain tables, for CSV files. A withheld figure is an empty cell, or has no row."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from medtrail.labels import CATEGORY_OF
from medtrail.report.findings import Findings, Group
from medtrail.report.statistics import Share
from medtrail.writing.columns import Columns, Row

_PERCENT = {"percent": float, "ci_low": float, "ci_high": float}
_GROUP = {"name": str, "kind": str}
_PART = {"patients": int, "of": int, **_PERCENT}


@dataclass(frozen=True, slots=True)
class Table:
    """The content of one CSV file."""

    columns: Columns
    rows: list[Row]


def tables_of(findings: Findings) -> dict[str, Table]:
    """Return every table, by its file's name without the extension."""
    single = findings.drugs + findings.supplements
    groups = single + findings.classes
    return {
        "drugs": _stops("drug", single),
        "classes": _stops("drug_class", findings.classes),
        "reasons": Table(
            {**_GROUP, "reason": str, **_PART, "reason_category": str},
            [(*row, CATEGORY_OF[row[2]]) for row in _parts(groups, "reasons")],
        ),
        "adverse_events": Table({**_GROUP, "phrase": str, **_PART}, list(_parts(groups, "phrases"))),
        "switches": Table({**_GROUP, "switched_to": str, **_PART}, list(_parts(groups, "switches"))),
        "curves": _curves(single),
        "new_users": Table(
            {"drug": str, "users": int, "new_users": int, "excluded": int},
            [(g.name, g.users, g.curve.new_users or None, g.curve.excluded.total or None) for g in single],
        ),
        "exclusions": Table({**_GROUP, "cause": str, **_PART}, list(_parts(single, "curve.excluded"))),
        "supplements": _supplements(findings),
        "interactions": Table(
            {"supplement": str, "drug": str, "patients": int, "drug_users": int, **_PERCENT, "effect": str},
            [
                (p.supplement, p.drug, p.patients, p.of_drug and p.of_drug.total, *_percents(p.of_drug), p.effect)
                for p in findings.pairs
            ],
        ),
    }


def _percents(share: Share | None) -> list[float | None]:
    return [round(100 * value, 1) for value in (share.value, *share.interval)] if share else [None] * 3


def _stops(heading: str, groups: list[Group]) -> Table:
    rows: list[Row] = [(g.name, g.users, g.stopped and g.stopped.count, *_percents(g.stopped)) for g in groups]
    return Table({heading: str, "users": int, "stopped": int, **_PERCENT}, rows)


def _parts(groups: list[Group], split_name: str) -> Iterator[Row]:
    for group in groups:
        split = attrgetter(split_name)(group)
        for part, count in split.shown.items():
            yield group.name, group.kind, part, count, split.total, *_percents(split.share(part))


def _curves(groups: list[Group]) -> Table:
    counts = {"drug": str, "day": int, "stopped_so_far": int, "still_followed": int}
    rows: list[Row] = [
        (group.name, s.day, s.stopped, s.followed, *(round(value, 6) for value in (s.survival, s.low, s.high)))
        for group in groups
        for s in group.curve.steps
    ]
    return Table({**counts, "survival": float, "ci_low": float, "ci_high": float}, rows)


def _supplements(findings: Findings) -> Table:
    cohort = findings.patients
    rows: list[Row] = [
        (g.name, g.users, cohort, *_percents(Share(g.users, cohort) if cohort else None), g.in_use and g.in_use.count)
        for g in findings.supplements
    ]
    return Table({"supplement": str, "users": int, "cohort": int, **_PERCENT, "still_in_use": int}, rows)
