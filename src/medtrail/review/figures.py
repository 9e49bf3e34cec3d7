"""The tables of the validation report: which figures they hold, and their values."""

from dataclasses import dataclass

import numpy as np

from medtrail.evaluation.figures import Estimate, estimate
from medtrail.evaluation.tally import EXTRA, HIT, MISSED, NEITHER
from medtrail.labels import CATEGORIES, STATUSES
from medtrail.review.patient_form import EPISODE_STATUSES
from medtrail.review.scoring import DAYS_APART
from medtrail.review.weighting import MEASURES, WeightedSample

_ALL = {measure: measure for measure in MEASURES}
_NO_NEGATIVES = {measure: measure for measure in ("sensitivity", "ppv", "f1")}


@dataclass(frozen=True, slots=True)
class Layout:
    """A table's rows, each a tally's table and class by its title, and its columns, each a measure by its name."""

    title: str
    remark: str
    rows: dict[str, tuple[str, str]]
    columns: dict[str, str]
    mean_of: str = ""  # the tally's table whose rows' F1 are averaged in a last row


@dataclass(frozen=True, slots=True)
class Row:
    """A row's plain counts in the sample, by cell, and its weighted figures, by column."""

    title: str
    counts: dict[str, int]
    estimates: dict[str, Estimate | None]


def _rows(table: str, names: tuple[str, ...]) -> dict[str, tuple[str, str]]:
    return {name.replace("_", " ").capitalize(): (table, name) for name in names}


LAYOUTS = {
    "note": (
        Layout(
            "Notes",
            "Whether a note holds at least one mention with the status.",
            {**_rows("note", ("discontinued", *STATUSES)), "Any mention": ("note", "any")},
            _ALL,
        ),
        Layout(
            "Sentences",
            "Whether a sentence of four words or more holds a discontinuation.",
            {"Discontinued": ("sentence", "")},
            _ALL,
        ),
        Layout(
            "Mentions",
            "Of drugs and supplements. Spans match when they overlap, one to one. A missed or invented mention "
            "counts against its status, and there are no true negatives.",
            {"Name found": ("mention", "mention"), **_rows("status", STATUSES)},
            _NO_NEGATIVES,
            "status",
        ),
        Layout(
            "Reasons",
            "The reason's category, among the discontinuations that the model found.",
            _rows("reason_category", CATEGORIES),
            _ALL,
            "reason_category",
        ),
    ),
    "patient": (
        Layout(
            "Patients",
            "Whether a patient has at least one such episode.",
            {"Stopped": ("patient", "stopped"), "Stopped or held": ("patient", "ended"), "Used": ("patient", "used")},
            _ALL,
        ),
        Layout(
            "Episodes",
            "Paired one to one within a patient, by drug and then by the nearest end. A missed or invented episode "
            "counts against its status.",
            {"Episode found": ("episode", "any"), **_rows("episode", EPISODE_STATUSES)},
            _NO_NEGATIVES,
        ),
        Layout(
            "Reasons and dates",
            "Among episodes that both the model and the reviewers ended. Dates count where the reviewers gave one.",
            {
                "Same drug": ("detail", "drug"),
                "Same reason": ("detail", "reason"),
                "Same category of reason": ("detail", "category"),
                **{f"End within {n} days" if n else "Same end date": ("detail", f"{n} days") for n in DAYS_APART},
            },
            {"accuracy": "ppv"},
        ),
    ),
}


def rows_of(layout: Layout, sample: WeightedSample) -> list[Row]:
    """Work out a table."""
    used = {cell for measure in layout.columns.values() for cell in (MEASURES[measure][0], *MEASURES[measure][1])}
    rows, scores = [], []
    for title, (table, name) in layout.rows.items():
        values = {
            column: sample.values(table, name, measure, NEITHER in used) for column, measure in layout.columns.items()
        }
        counts = {cell: sample.count((table, name, cell)) for cell in (HIT, EXTRA, MISSED, NEITHER) if cell in used}
        rows.append(Row(title, counts, {column: estimate(one) for column, one in values.items()}))
        if table == layout.mean_of and rows[-1].estimates["f1"]:
            scores.append(values["f1"])
    if scores:
        rows.append(Row(f"Mean of the {len(scores)} that occur", {}, {"f1": estimate(np.mean(scores, axis=0))}))
    return rows
