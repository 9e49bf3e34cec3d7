"""Mentions made by hand, so that the writers are tested without a model."""

from dataclasses import replace

import pytest

from medtrail.labels import CATEGORY_OF, STATUS_OF
from medtrail.records import MENTION_COLUMNS, Mention


@pytest.fixture(scope="session")
def mention():
    """Make the mention of the first `name` in a note, whose sentence is the whole note."""

    def make(note, name, event="stop", reason="", **more):
        start = note.text.index(name)
        fields = dict.fromkeys(MENTION_COLUMNS, "") | {
            "note_id": note.note_id,
            "patient_id": note.patient_id,
            "note_date": str(note.note_date or ""),
            "start": start,
            "end": start + len(name),
            "text": name,
            "kind": "drug",
            "drug": name.lower(),
            "event": event,
            "status": STATUS_OF.get(event, ""),
            "planned": False,
            "confidence": 0.875,
            "reason": reason,
            "reason_category": CATEGORY_OF.get(reason, ""),
            "sentence": note.text,
            "model": "test-1",
        }
        return replace(Mention(**fields), **more)

    return make


@pytest.fixture(scope="session")
def save():
    """Write notes, each with its mentions, in a format."""

    def write(output_format, path, *results):
        pieces = ["".join(map(output_format.line, output_format.rows(note, found))) for note, found in results]
        output_format.save(path, pieces)
        return path

    return write
