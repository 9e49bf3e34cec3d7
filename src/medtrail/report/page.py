"""Write the report: one HTML page that loads nothing, and a folder of its tables."""

import io
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from medtrail import __version__
from medtrail.report.charts import CurveFrame
from medtrail.report.disclosure import SMALLEST_COUNT
from medtrail.report.findings import Findings
from medtrail.report.histories import History, highlighted, marker_day
from medtrail.report.statistics import Share
from medtrail.report.tables import Table, tables_of
from medtrail.writing.files import staged
from medtrail.writing.tables import open_text, print_rows

_REASON_WORDS = {
    "adverse_event": "Adverse event",
    "contraindication": "Contraindication",
    "ineffective": "Ineffective",
    "procedure": "Procedure",
    "access": "Cost or access",
    "patient_choice": "Patient's choice",
    "completed": "Course completed",
    "switch": "Switch, no other reason",
    "unknown": "No reason given",
}


@dataclass(frozen=True, slots=True)
class Context:
    """What a reader must know about where the figures came from. `histories` makes the page confidential."""

    drugs: Sequence[str] = ()
    has_cohort_file: bool = False
    knows_all_notes: bool = True
    has_sentences: bool = True
    has_skipped_notes: bool = False
    is_fictional: bool = False
    models: Sequence[str] = ()
    histories: Sequence[History] | None = None


def tables_folder(page: Path) -> Path:
    """Return where a page's CSV files go."""
    return page.with_name(f"{page.stem}_tables")


def write_report(path: Path, findings: Findings, context: Context) -> None:
    """Write the page and its tables, whole or not at all."""
    texts = {name: _as_csv(table) for name, table in tables_of(findings).items()}
    links = {name: "data:text/csv;base64," + b64encode(text.encode()).decode() for name, text in texts.items()}
    template = _environment().get_template("page.html", globals={"links": links})
    with staged(path) as private:
        with open_text(private) as file:
            file.writelines(template.generate(findings=findings, context=context))
        folder = private.with_name(tables_folder(path).name)
        folder.mkdir()
        for name, text in texts.items():
            with open_text(folder / f"{name}.csv") as file:
                file.write(text)


def _as_csv(table: Table) -> str:
    text = io.StringIO()
    print_rows(text, table.columns, table.rows, "csv")
    return text.getvalue()


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number="{:,}".format, percent="{:.0%}".format, width="{:.1%}".format)
    environment.filters.update(highlighted=highlighted, marker_day=marker_day)
    environment.globals.update(CurveFrame=CurveFrame, Share=Share, reason_words=_REASON_WORDS)
    environment.globals.update(version=__version__, smallest=SMALLEST_COUNT)
    return environment
