"""The validation report: one page that loads nothing and quotes no note, and the same figures as a table."""

from collections.abc import Iterator
from dataclasses import astuple
from functools import cache
from typing import Any

from jinja2 import Environment

from medtrail.evaluation.figures import Estimate
from medtrail.evaluation.tally import EXTRA, HIT, MISSED, NEITHER
from medtrail.report.templating import page_environment
from medtrail.review.project import Design, Project
from medtrail.review.results import Results, results_of
from medtrail.review.samples import unplaced_notes
from medtrail.review.weighting import REPLICATES

FIGURE_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("sample", "table", "row", "measure"), str),
    **dict.fromkeys(("value", "low", "high"), float),
    **dict.fromkeys(("tp", "fp", "fn", "tn"), int),
    "provisional": bool,
}
_CELLS = {HIT: "TP", EXTRA: "FP", MISSED: "FN", NEITHER: "TN"}


def report_page(project: Project) -> str:
    """Return the report on every sample in which something has been labelled."""
    page = _environment().get_template("validation.html")
    return page.render(facts=project.facts, samples=_labelled_samples(project), unplaced=unplaced_notes(project))


def report_styles() -> str:
    """Return the page's one style sheet, which adds to that of the cohort report."""
    return "".join(_environment().get_template(name).render() for name in ("page.css", "validation.css"))


def figure_rows(project: Project) -> Iterator[tuple[Any, ...]]:
    """Yield each figure of the report, as `FIGURE_COLUMNS`."""
    for results in _labelled_samples(project):
        sample, provisional = title_of(results.design), not results.is_final
        for layout, rows in results.tables:
            for row in rows:
                for measure, found in row.estimates.items():
                    counts = map(row.counts.get, _CELLS)
                    yield sample, layout.title, row.title, measure, *_numbers(found), *counts, provisional
        for pair in results.pairs:
            for question, agreement in pair.questions.items():
                table = f"Agreement of {' and '.join(pair.names)}"
                yield sample, table, question, "kappa", *_numbers(agreement.kappa), *[None] * len(_CELLS), provisional


def title_of(design: Design) -> str:
    """Name a sample."""
    return f"Episodes of {', '.join(design.drugs)}" if design.drugs else "Sample of notes"


def _numbers(found: Estimate | None) -> tuple[float | None, ...]:
    if found and found.low < found.high:
        return astuple(found)
    return found.value if found else None, None, None  # resamples that cannot differ give no interval


def _labelled_samples(project: Project) -> list[Results]:
    samples = (results_of(project, task, design) for task, design in project.designs().items())
    return [results for results in samples if results.states]


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


@cache
def _environment() -> Environment:
    environment = page_environment(__package__)
    environment.filters.update(counted=_counted, title_of=title_of)
    environment.globals.update(styles=report_styles, cells=_CELLS, replicates=REPLICATES)
    return environment
