"""brat collections: an `.ann` file beside each note's `.txt`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from medtrail.errors import MedtrailError
from medtrail.formulas import unguard
from medtrail.reading.files import decode
from medtrail.reading.labelled.checks import NoteFields, checked_label, checked_note, is_reason_text, reason_span
from medtrail.reading.labelled.cmed import cmed_labels, is_cmed
from medtrail.reading.labelled.standoff import Span, parse_standoff
from medtrail.reading.tables import read_table
from medtrail.records import Label, LabelledNote, Note

INDEX = "notes.csv"  # each file's note id, patient and date, as `--format brat` writes them


def annotation_files(path: Path) -> list[Path]:
    """Return the `.ann` files of a folder and its subfolders, or the one that a file is or has beside it."""
    if path.is_dir():
        return sorted(file for file in path.rglob("*.ann") if not file.name.startswith("."))
    return [path.with_suffix(".ann")] if path.suffix in (".ann", ".txt") and path.with_suffix(".ann").is_file() else []


def read_brat(root: Path, files: list[Path], date_order: str | None) -> Iterator[LabelledNote]:
    """Yield the note of each `.ann` file. Its id is the one in the folder's index, or else its path and stem."""
    index_of = cache(lambda folder: _read_index(folder / INDEX, date_order))
    order_of = cache(lambda folder: {name: number for number, name in enumerate(index_of(folder))})
    root = root if root.is_dir() else root.parent
    for file in sorted(files, key=lambda one: (one.parent, order_of(one.parent).get(f"{one.stem}.txt", -1))):
        if not (text_file := file.with_suffix(".txt")).is_file():
            raise MedtrailError(f"{file}: there is no {text_file.name} beside it")
        spans = parse_standoff(decode(file.read_bytes()), str(file))
        text = _annotated_text(text_file, spans)
        note = index_of(file.parent).get(text_file.name) or Note("", file.relative_to(root).with_suffix("").as_posix())
        labels = [*cmed_labels(text, filter(is_cmed, spans)), *_labels(text, spans)]
        yield checked_note(replace(note, text=text), labels, str(file))


def _annotated_text(path: Path, spans: list[Span]) -> str:
    """Return the text that the offsets count in. Windows may since have added carriage returns or a byte-order mark."""
    text = decode(path.read_bytes())
    for candidate in (text, text.replace("\r\n", "\n"), "\ufeff" + text):
        if all(span.fits(candidate) for span in spans):
            return candidate
    span = next(span for span in spans if not span.fits(text))
    raise MedtrailError(f"{span.place}: {path.name} does not have these words at offsets {span.start} to {span.end}")


def _labels(text: str, spans: list[Span]) -> Iterator[Label]:
    cmed_names = {(span.start, span.end) for span in spans if is_cmed(span)}
    for span in spans:
        is_reason = is_reason_text(span.type)
        linked = [(one.place, one.start, one.end, None) for one in span.linked if is_reason_text(one.type) != is_reason]
        if is_reason and not linked:
            raise MedtrailError(f"{span.place}: this ReasonText has no relation to a mention")
        if not is_reason and (span.start, span.end) not in cmed_names:
            event, reason = map(span.attributes.get, ("event", "reason"))
            words = reason_span(text, linked)
            yield checked_label(text, span.place, span.start, span.end, span.type, event, reason, *words)


def _read_index(path: Path, date_order: str | None) -> dict[str, Note]:
    """Return notes without their text, by file name."""
    if not path.is_file():
        return {}
    table = read_table(path, expect=("file", "note_id"))
    if (file_column := table.find_column("file")) is None:
        return {}
    fields = NoteFields(table, date_order)
    notes = {row.text(file_column): fields.without_text(row) for row in table}
    return {
        name: replace(note, note_id=unguard(note.note_id), patient_id=unguard(note.patient_id))
        for name, note in notes.items()
    }
