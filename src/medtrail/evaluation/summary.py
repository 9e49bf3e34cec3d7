"""Run a model on labelled notes, and lay out its figures for scripts and for people."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from medtrail.errors import MedtrailError
from medtrail.evaluation.figures import CLASSES, FIGURES, Totals, Values, estimate, figures
from medtrail.evaluation.tally import tally_note
from medtrail.extraction.extractor import Extractor
from medtrail.extraction.stream import extract_notes
from medtrail.records import LabelledNote

_MEANINGS = {
    "mention": "F1 of finding a drug or supplement",
    "status": "mean F1 of the four statuses",
    "discontinued": "F1 of that status",
    "reason": "mean F1 of the four categories, over discontinuations found",
    "sensitivity": "of sentences with a discontinuation",
    "specificity": "of sentences without one",
    "calibration_error": "expected gap between confidence and accuracy",
    "class": "F1 of finding a drug class",
    "class_discontinued": "F1 of discontinued, among classes",
    "unnamed": "F1 of finding a stopped general word",
}


def measure(extractor: Extractor, notes: Sequence[LabelledNote], workers: int | None = 1) -> Totals:
    """Extract from the raw text of labelled notes, and count what is right."""
    if not notes:
        raise MedtrailError("there are no labelled notes to measure on")
    results = extract_notes(extractor, (labelled.note for labelled in notes), workers)
    return Totals([tally_note(labelled, mentions) for labelled, (_, mentions) in zip(notes, results, strict=True)])


def summarise(totals: Totals) -> dict[str, Any]:
    """Return the figures by name, their `intervals`, and the per-class `tables`. None stands for n/a."""
    estimates = figures(totals)
    tables = {table: {name: _class_row(totals, table, name) for name in names} for table, names in CLASSES.items()}
    return {
        **{name: found and found.value for name, found in estimates.items()},
        "intervals": {name: found and [found.low, found.high] for name, found in estimates.items()},
        "tables": tables,
    }


def as_text(summary: dict[str, Any]) -> str:
    """Lay out a summary as tables."""
    lines = [f"{'figure':<20}{'value':>6}  {'95% interval':<16}meaning"]
    for name in FIGURES:
        lines.append(f"{name:<20}{_number(summary[name])}  {_range(summary['intervals'][name]):<16}{_MEANINGS[name]}")
    for table, rows in summary["tables"].items():
        lines += ["", f"{table:<20}{'F1':>6}  {'95% interval':<16}{'precision':>9}{'recall':>8}{'labels':>8}"]
        lines += [
            f"{name:<20}{_number(row['f1'])}  {_range(row['interval']):<16}   {_number(row['precision'])}"
            f"  {_number(row['recall'])}{row['labels']:>8}"
            for name, row in rows.items()
        ]
    return "\n".join(lines)


def _class_row(totals: Totals, table: str, name: str) -> dict[str, Any]:
    applies = totals.predicts(table) or name == "discontinued"

    def measured(values: Values) -> dict[str, float]:
        found = estimate(values) if applies else None
        return asdict(found) if found else {}

    f1 = measured(totals.f1(table, name))
    return {
        "f1": f1.get("value"),
        "interval": [f1["low"], f1["high"]] if f1 else None,
        "precision": measured(totals.precision(table, name)).get("value"),
        "recall": measured(totals.recall(table, name)).get("value"),
        "labels": int(totals.support(table, name)[0]),
    }


def _number(value: float | None) -> str:
    return f"{'n/a':>6}" if value is None else f"{value:>6.3f}"


def _range(interval: list[float] | None) -> str:
    return f"{interval[0]:.3f} to {interval[1]:.3f}" if interval else ""
