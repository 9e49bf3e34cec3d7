"""Read the list of patients that narrows a report."""

from pathlib import Path

from medtrail.errors import MedtrailError
from medtrail.formulas import unguard
from medtrail.reading.notes.layout import PATIENT_NAMES
from medtrail.reading.tables import read_table


def read_cohort(path: Path, patient_column: str | None = None) -> set[str]:
    """Return the ids in a table's patient column, or in a plain list with no header."""
    names = [*filter(None, [patient_column]), *PATIENT_NAMES, "id"]
    table = read_table(path, expect=names)
    column = table.find_column(*names)
    if column is None and len(table.columns) != 1:
        raise table.missing_column("patient_id", "--patient-column")
    ids = {row.text(column or table.columns[0]) for row in table}
    if column is None:
        ids.add(table.columns[0])
    if not (ids := {unguard(patient_id.rstrip(",;")) for patient_id in ids if patient_id}):
        raise MedtrailError(f"{path}: no patient ids in it")
    return ids
