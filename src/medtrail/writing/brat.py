"""Write notes and their mentions as a brat collection."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote

from medtrail.errors import MedtrailError
from medtrail.labels import EVENTS, KINDS, REASONS
from medtrail.records import Label, Mention, Note
from medtrail.writing.columns import Row
from medtrail.writing.formats import Format
from medtrail.writing.spans import label_of
from medtrail.writing.tables import save_table

INDEX = "notes.csv"
_INDEX_COLUMNS = {"file": str, "note_id": str, "patient_id": str, "note_date": str}
_CHECKSUM = ".checksum"
_LONGEST_NAME = 120
_RESERVED = re.compile(r"[._-]|(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)  # hidden, or Windows' devices
_ONE_LINE = re.compile(r"\S(?:[^\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029\t]*\S)?")
_CONFIGURATION = f"""\
[entities]
{chr(10).join(KINDS)}
ReasonText

[relations]
<MENTION>={"|".join(KINDS)}
Because Arg1:<MENTION>, Arg2:ReasonText
<OVERLAP> Arg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>

[events]

[attributes]
<MENTION>={"|".join(KINDS)}
Event Arg:<MENTION>, Value:{"|".join(EVENTS)}
Reason Arg:<MENTION>, Value:{"|".join(REASONS)}
"""


class BratCollection(Format):
    """A folder with a `.txt` and an `.ann` file for each note, an index of the notes, and brat's configuration."""

    unit = "document"

    def rows(self, note: Note, mentions: list[Mention]) -> list[Any]:
        annotations = standoff(note.text, [label_of(note, mention) for mention in mentions])
        return [(note.note_id, note.patient_id, str(note.note_date or ""), note.text, annotations)]

    def save(self, path: Path, pieces: Iterable[str]) -> None:
        path.mkdir()
        save_table(path / INDEX, _INDEX_COLUMNS, _write_notes(path, self.decode(pieces)))
        (path / "annotation.conf").write_bytes(_CONFIGURATION.encode())
        (path / _CHECKSUM).write_bytes(_checksum(path))


def check_replaceable(folder: Path) -> None:
    """Refuse to replace a folder that holds anything but a collection just as it was written."""
    if folder.resolve() == Path.cwd() or folder.is_mount():
        raise MedtrailError(f"{folder}: this folder cannot be replaced: name a new one inside it")
    if not folder.is_dir() or not any(folder.iterdir()):
        return
    if not (folder / _CHECKSUM).is_file() or (folder / _CHECKSUM).read_bytes() != _checksum(folder):
        raise MedtrailError(f"{folder}: holds files that medtrail did not write, or edits to them: choose another name")


def standoff(text: str, labels: Iterable[Label]) -> str:
    """Return the contents of an `.ann` file."""
    spans, attributes, relations = count(1), count(1), count(1)
    reasons: dict[tuple[int, int], str] = {}
    lines = []
    for label in labels:
        mention = f"T{next(spans)}"
        lines.append(_span_line(mention, label.kind, text, label.start, label.end))
        values = {"Event": label.event, "Reason": label.reason}
        lines += [f"A{next(attributes)}\t{name} {mention} {value}" for name, value in values.items() if value]
        if label.reason_start is not None and label.reason_end is not None:
            if (span := (label.reason_start, label.reason_end)) not in reasons:
                reasons[span] = f"T{next(spans)}"
                lines.append(_span_line(reasons[span], "ReasonText", text, *span))
            lines.append(f"R{next(relations)}\tBecause Arg1:{mention} Arg2:{reasons[span]}")
    return "".join(line + "\n" for line in lines)


def file_stem(note_id: str) -> str:
    """Return a name for a note's files that is safe on any system."""
    stem = quote(note_id, safe="").replace("~", "%7E") or "note"
    if _RESERVED.match(stem):
        stem = f"%{ord(stem[0]):02X}{stem[1:]}"
    return stem[:_LONGEST_NAME]


def _span_line(name: str, kind: str, text: str, start: int, end: int) -> str:
    """A span that runs over a line break is written in fragments, as brat does."""
    fragments = list(_ONE_LINE.finditer(text, start, end))
    offsets = ";".join(f"{fragment.start()} {fragment.end()}" for fragment in fragments)
    return f"{name}\t{kind} {offsets}\t{' '.join(fragment[0] for fragment in fragments)}"


def _write_notes(folder: Path, rows: Iterable[Any]) -> Iterator[Row]:
    """Write each note's two files, and yield its line of the index."""
    for number, (note_id, patient_id, note_date, text, annotations) in enumerate(rows, 1):
        stem = file_stem(note_id)
        if (folder / f"{stem}.txt").exists():  # a repeated id, or one that differs only in case or past the cut
            stem = f"{stem}~{number}"
        (folder / f"{stem}.txt").write_bytes(text.encode())
        (folder / f"{stem}.ann").write_bytes(annotations.encode())
        yield f"{stem}.txt", note_id, patient_id, note_date


def _checksum(folder: Path) -> bytes:
    """Sum the files' digests, so that their order does not matter."""
    total = 0
    for file in folder.iterdir():
        if file.name != _CHECKSUM:
            content = file.read_bytes() if file.is_file() else b""
            total += int.from_bytes(hashlib.sha256(ascii(file.name).encode() + content).digest())
    return f"1 {total:x}\n".encode()
