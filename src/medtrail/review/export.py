"""Write out a project's labels and its report."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from medtrail.errors import MedtrailError
from medtrail.reading.labelled.review_project import read_project
from medtrail.records import LabelledNote
from medtrail.review.project import VALIDATE, Project
from medtrail.review.report import FIGURE_COLUMNS, figure_rows, report_page
from medtrail.writing.files import check_output, staged
from medtrail.writing.tables import is_table, open_text, print_rows, write_table

_LABELLED_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("note_id", "patient_id", "note_date", "text"), str),
    "mentions": list,
}


def labelled_lines(notes: list[LabelledNote]) -> str:
    """Return notes in the labelled-notes format."""
    lines = io.StringIO()
    print_rows(lines, _LABELLED_COLUMNS, map(_row, notes), "jsonl")
    return lines.getvalue()


def figures_csv(project: Project) -> str:
    """Return the report's figures as CSV."""
    text = io.StringIO()
    print_rows(text, FIGURE_COLUMNS, figure_rows(project), "csv")
    return text.getvalue()


def export_labels(folder: Path, path: Path, inputs: list[Path]) -> int:
    """Write the finished notes to a file that only its owner can read, and return their number."""
    if path.suffix.lower() != ".jsonl":
        raise MedtrailError(f"{path}: labels are JSON Lines, so the name must end in .jsonl")
    if not (notes := list(read_project(folder))):
        raise MedtrailError(f"{folder}: has no finished note to export, or none on which its reviewers agree")
    with _private_file(path, inputs) as private, open_text(private) as file:
        file.write(labelled_lines(notes))
    return len(notes)


def disputed_notes(project: Project) -> int:
    """Count the notes that an export leaves out until they are settled."""
    return int(project.value("SELECT count(*) FROM verdicts WHERE task = ? AND state = 'disputed'", VALIDATE))


def export_report(project: Project, path: Path, inputs: list[Path]) -> None:
    """Write the report as a page, or its figures as a table."""
    if not project.value("SELECT 1 FROM verdicts JOIN samples USING (task)"):
        raise MedtrailError("there is nothing to report: no note or patient of a sample has been finished")
    if is_table(path):
        write_table(path, FIGURE_COLUMNS, figure_rows(project), inputs)
    elif path.suffix.lower() in (".html", ".htm"):
        with _private_file(path, inputs) as private, open_text(private) as file:
            file.write(report_page(project))
    else:
        raise MedtrailError(f"{path}: the report's name must end in .html, or in .csv or .xlsx for just its figures")


@contextmanager
def _private_file(path: Path, inputs: list[Path]) -> Iterator[Path]:
    check_output(path, inputs)
    with staged(path) as private:
        private.touch(0o600)
        yield private


def _row(labelled: LabelledNote) -> tuple[Any, ...]:
    note = labelled.note
    mentions = [
        {name: value for name, value in asdict(label).items() if value not in ("", None)} for label in labelled.labels
    ]
    return note.note_id, note.patient_id, str(note.note_date or ""), note.text, mentions
