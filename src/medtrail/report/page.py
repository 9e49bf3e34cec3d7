"""Write the report: one HTML page that loads nothing, and a folder of its tables."""

import io
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment

from medtrail import __version__
from medtrail.errors import MedtrailError
from medtrail.report.charts import CurveFrame
from medtrail.report.disclosure import SMALLEST_COUNT
from medtrail.report.findings import Findings
from medtrail.report.histories import highlighted, marker_day
from medtrail.report.statistics import Share
from medtrail.report.survey import Survey
from medtrail.report.tables import Table, tables_of
from medtrail.report.templating import page_environment
from medtrail.timeline.loading import Coverage
from medtrail.writing.files import check_output, staged
from medtrail.writing.tables import open_text, print_rows

_WARNING_FILE = "CONFIDENTIAL.txt"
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
    """What a reader must know about where the figures came from."""

    coverage: Coverage
    drugs: Sequence[str] = ()
    has_cohort_file: bool = False
    models: Sequence[str] = ()


def tables_folder(page: Path) -> Path:
    """Return where a page's CSV files go."""
    return page.with_name(f"{page.stem}_tables")


def check_report_output(path: Path, inputs: Sequence[Path]) -> None:
    """Refuse a page that cannot be written, or whose folder of tables would replace someone's files."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise MedtrailError(f"{path}: the report's name must end in .html")
    folder = tables_folder(path.resolve())
    check_output(path, inputs)
    check_output(folder, inputs, folder=True)
    ours = {_WARNING_FILE, *(f"{name}.csv" for name in tables_of(Findings(None, [], [], [], [])))}
    if other := next((file for file in folder.glob("[!.]*") if file.name not in ours), None):
        raise MedtrailError(f"{other}: the report's tables would replace this folder: move it, or choose another name")


def write_report(path: Path, survey: Survey, context: Context) -> None:
    """Write the page and its tables, whole or not at all."""
    texts = {name: _as_csv(table) for name, table in tables_of(survey.findings).items()}
    links = {name: "data:text/csv;base64," + b64encode(text.encode()).decode() for name, text in texts.items()}
    template = _environment().get_template("page.html", globals={"links": links})
    files = {f"{name}.csv": text for name, text in texts.items()}
    if survey.histories is not None:
        files[_WARNING_FILE] = "These tables hold small counts, which can identify patients. Do not pass them around.\n"
    with staged(path) as private:
        with open_text(private) as file:
            file.writelines(template.generate(survey=survey, findings=survey.findings, context=context))
        tables_folder(private).mkdir()
        for name, text in files.items():
            with open_text(tables_folder(private) / name) as file:
                file.write(text)


def _as_csv(table: Table) -> str:
    text = io.StringIO()
    print_rows(text, table.columns, table.rows, "csv")
    return text.getvalue()


def _environment() -> Environment:
    environment = page_environment(__package__)
    environment.filters.update(percent="{:.0%}".format, width="{:.1%}".format)
    environment.filters.update(highlighted=highlighted, marker_day=marker_day)
    environment.globals.update(CurveFrame=CurveFrame, Share=Share, reason_words=_REASON_WORDS)
    environment.globals.update(version=__version__, smallest=SMALLEST_COUNT)
    return environment
