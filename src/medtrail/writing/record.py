"""The files beside an output that say how it was made, and from whose notes: a study's denominator."""

import csv
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from medtrail.errors import MedtrailError
from medtrail.formulas import unguard
from medtrail.writing.columns import Row
from medtrail.writing.tables import save_table

FORMAT = 1
RECORD = ".run.json"
PATIENTS = ".patients.csv"
UNREADABLE = ".unreadable.csv"
PATIENT_COLUMNS = {"patient_id": str, "notes": int, "first_note_date": date, "last_note_date": date}


class PatientNotes(NamedTuple):
    """The notes that were read of one patient, with or without a mention."""

    patient_id: str
    notes: int
    first_note_date: date | None
    last_note_date: date | None


@dataclass(frozen=True, slots=True)
class RunRecord:
    """How an output was made. `filters` holds only those that were given: `drug`, `status`, `section`."""

    versions: dict[str, str]
    options: dict[str, Any]
    filters: dict[str, list[str]]
    no_text: bool
    counts: dict[str, int] = field(default_factory=dict)
    finished: str = ""


def beside(output: Path, ending: str) -> Path:
    """Return the path of one of the files that go with an output."""
    return Path(f"{output.resolve()}{ending}")


def save_record(output: Path, record: RunRecord, patients: Iterable[Row]) -> None:
    """Write the record beside a staged output."""
    save_table(beside(output, PATIENTS), PATIENT_COLUMNS, patients)
    beside(output, RECORD).write_text(json.dumps({"format": FORMAT, **asdict(record)}, indent=2) + "\n", "utf-8")


def read_record(output: Path) -> RunRecord | None:
    """Return the record of the run that wrote an output, or None if none lies beside it."""
    path = beside(output, RECORD)
    if not path.is_file():
        return None
    try:
        fields = json.loads(path.read_bytes())
        version = fields.pop("format")
        record = RunRecord(**fields) if version == FORMAT else None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise MedtrailError(f"{path}: the run's record is damaged: run medtrail extract again, or delete it") from None
    if record is None:
        raise MedtrailError(f"{path}: the record has format {version}, and this medtrail reads {FORMAT}: upgrade it")
    return record


def read_patients(output: Path) -> Iterator[PatientNotes]:
    """Yield the patients of an output that has a record, in the order of their ids."""
    path = beside(output, PATIENTS)
    with path.open(encoding="utf-8-sig", newline="") as file:
        lines = csv.reader(file)
        try:
            next(lines, None)
            for patient_id, notes, *dates in lines:
                first, last = (date.fromisoformat(day) if day else None for day in dates)
                yield PatientNotes(unguard(patient_id), int(notes), first, last)
        except (ValueError, csv.Error):
            raise MedtrailError(f"{path}: line {lines.line_num}: this is not as medtrail extract wrote it") from None
