"""Read labelled notes: our JSON Lines, brat folders (ours and n2c2 CMED's) and Label Studio exports."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from medtrail.errors import MedtrailError
from medtrail.reading.labelled.checks import checked_label, checked_note
from medtrail.reading.tables import Table, read_table
from medtrail.reading.tables.dates import DateColumn
from medtrail.records import LabelledNote, Note

_LABEL_FIELDS = ("start", "end", "kind", "event", "reason", "reason_start", "reason_end")


def read_labelled(paths: str | Path | Iterable[str | Path], *, date_order: str | None = None) -> list[LabelledNote]:
    """Return the notes of all the files and folders. A wrong offset or an unknown value is refused, with its place."""
    notes: list[LabelledNote] = []
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        if not (found := list(_read(path, date_order))):
            raise MedtrailError(f"{path}: holds no labelled notes")
        notes += found
    return notes


def _read(path: Path, date_order: str | None) -> Iterator[LabelledNote]:
    return _read_lines(read_table(path), date_order)


def _read_lines(table: Table, date_order: str | None) -> Iterator[LabelledNote]:
    if not table.columns:
        return
    text_column, mentions_column = table.require_column("text"), table.require_column("mentions")
    note_id, patient_id, note_date = (
        table.find_column(name) or name for name in ("note_id", "patient_id", "note_date")
    )
    dates = DateColumn(table, note_date, date_order)
    for row in table:
        text, mentions = row.get(text_column), row.get(mentions_column)
        if not isinstance(text, str):
            raise MedtrailError(f"{row.place}: text must be a string")
        if not isinstance(mentions, list) or not all(isinstance(mention, dict) for mention in mentions):
            raise MedtrailError(f"{row.place}: mentions must be a list of objects, empty if the note names no drug")
        labels = [
            checked_label(text, f"{row.place}, mention {number}", *map(mention.get, _LABEL_FIELDS), mention.get("text"))
            for number, mention in enumerate(mentions, 1)
        ]
        name = row.text(note_id) or f"{Path(table.name).name}:{row.number}"
        yield checked_note(Note(text, name, row.text(patient_id), dates.read(row)), labels, row.place)
