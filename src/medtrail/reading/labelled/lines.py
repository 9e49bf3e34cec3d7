"""Our own format of labelled notes: JSON Lines, with a note and its mentions on each line."""

from collections.abc import Iterator
from typing import Any

from medtrail.errors import MedtrailError
from medtrail.reading.labelled.checks import NoteFields, checked_label, checked_note
from medtrail.reading.tables import Table
from medtrail.records import LabelledNote

_LABEL_FIELDS = ("start", "end", "kind", "event", "reason", "reason_start", "reason_end", "text")


def read_note_lines(table: Table, date_order: str | None) -> Iterator[LabelledNote]:
    """Yield the note of each row."""
    fields = NoteFields(table, date_order)
    if (mentions_column := table.find_column("mentions")) is None:
        raise MedtrailError(
            f"{table.name}: its notes have no mentions; labels come as JSON Lines, as a brat folder, "
            "or as Label Studio's JSON export (not JSON-MIN)"
        )
    for row in table:
        note, mentions = fields.note(row), row.get(mentions_column)
        if not isinstance(mentions, list) or not all(isinstance(mention, dict) for mention in mentions):
            raise MedtrailError(f"{row.place}: mentions must be a list of objects, empty if the note names no drug")
        labels = [
            checked_label(note.text, f"{row.place}, mention {number}", *_fields_of(mention))
            for number, mention in enumerate(mentions, 1)
        ]
        yield checked_note(note, labels, row.place)


def _fields_of(mention: dict[str, Any]) -> Iterator[Any]:
    """pandas writes an offset as 12.0 in a column that has gaps, as the reason's do."""
    for value in map(mention.get, _LABEL_FIELDS):
        yield int(value) if isinstance(value, float) and value.is_integer() else value
