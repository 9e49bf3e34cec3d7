"""Gather the training notes: the public corpus, our labels of it, and the written passages."""

import json
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any

from medtrail.model.seen import fingerprint
from medtrail.records import Label
from medtrail.training.examples import Labelling

LABELS = Path(__file__).parent / "labels.jsonl"
PASSAGES = Path(str(files("medtrail.training"))) / "passages"
_HELD_OUT_ONE_IN = 14


@dataclass
class TrainingNote:
    """A text with the labellings that cover parts of it, or all."""

    note_id: str
    text: str
    labellings: list[Labelling] = field(default_factory=list)

    @property
    def source(self) -> str:
        return self.note_id.split("-")[0]

    @property
    def is_drill(self) -> bool:
        """Whether this is one of the very short passages that each show one kind of wording."""
        return self.note_id.startswith("written-drills")

    @property
    def whole(self) -> Labelling | None:
        """The last labelling that covers all of the text."""
        return next((item for item in reversed(self.labellings) if item.end - item.start == len(self.text)), None)

    @property
    def held_out(self) -> bool:
        """Whether the note is kept from training, to calibrate on."""
        return bool(self.whole) and zlib.crc32(self.note_id.encode()) % _HELD_OUT_ONE_IN == 0


def load_notes(corpus: Path) -> list[TrainingNote]:
    """Read `unlabelled.jsonl` and `train.jsonl`. An excerpt's labels are put back into its whole note."""
    notes = {
        row["note_id"]: TrainingNote(row["note_id"], row["text"]) for row in read_rows(corpus / "unlabelled.jsonl")
    }
    for row in read_rows(corpus / "train.jsonl"):
        whole = notes.get(row["note_id"]) or notes.get(row["note_id"].rsplit("-", 1)[0])
        if whole is None or row["text"] not in whole.text:
            whole = notes[row["note_id"]] = TrainingNote(row["note_id"], row["text"])
        whole.labellings.append(labelling(row, len(row["text"]), whole.text.index(row["text"])))
    for row in read_rows(LABELS):
        note = notes[row["note_id"]]
        note.labellings.append(labelling(row, len(note.text)))
    written = [row for path in sorted(PASSAGES.glob("*.jsonl")) for row in read_rows(path)]
    return [*notes.values(), *(whole_note(row) for row in written)]


def fingerprints(notes: Iterable[TrainingNote]) -> frozenset[str]:
    """Return the fingerprints of the notes and of their labelled excerpts."""
    texts = (
        text for note in notes for text in (note.text, *(note.text[part.start : part.end] for part in note.labellings))
    )
    return frozenset(map(fingerprint, texts))


def whole_note(row: dict[str, Any]) -> TrainingNote:
    """Make a note from a row of a labelled-notes file."""
    return TrainingNote(row["note_id"], row["text"], [labelling(row, len(row["text"]))])


def labelling(row: dict[str, Any], length: int, shift: int = 0) -> Labelling:
    """Return a row's labels, moved by `shift` characters."""
    labels = [
        Label(**mention | {key: value + shift for key, value in mention.items() if isinstance(value, int)})
        for mention in row["mentions"]
    ]
    return Labelling(labels, shift, shift + length)


def read_rows(path: Path) -> list[dict[str, Any]]:
    """Read a JSON Lines file."""
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
