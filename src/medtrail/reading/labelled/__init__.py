"""Read labelled notes: our JSON Lines, a review project, brat (ours and CMED's) and Label Studio exports."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from medtrail.errors import MedtrailError
from medtrail.reading.files import suffix_of
from medtrail.reading.folders import files_in
from medtrail.reading.labelled.brat import annotation_files, read_brat
from medtrail.reading.labelled.label_studio import is_label_studio, read_tasks
from medtrail.reading.labelled.lines import read_note_lines
from medtrail.reading.labelled.review_project import is_review_project, read_project
from medtrail.reading.pipes import STANDARD_INPUT, as_regular_file
from medtrail.reading.tables import JSON_SUFFIXES, read_table
from medtrail.records import LabelledNote


def read_labelled(paths: str | Path | Iterable[str | Path], *, date_order: str | None = None) -> list[LabelledNote]:
    """Return the notes of all the files and folders. A wrong offset or an unknown value is refused, with its place."""
    notes: list[LabelledNote] = []
    for path in [paths] if isinstance(paths, str | Path) else paths:
        if path != STANDARD_INPUT and not Path(path).exists():
            raise MedtrailError(f"{path}: no such file or folder")
        if not (found := list(_read(path, date_order))):
            raise MedtrailError(f"{path}: holds no labelled notes")
        notes += found
    return notes


def _read(source: str | Path, date_order: str | None) -> Iterator[LabelledNote]:
    if is_review_project(Path(source)):
        yield from read_project(Path(source))
    elif annotations := annotation_files(Path(source)):
        yield from read_brat(Path(source), annotations, date_order)
    elif Path(source).is_dir():
        for path in files_in(Path(source)):
            if suffix_of(path) in JSON_SUFFIXES and not path.name.endswith(".run.json"):
                yield from _read(path, date_order)
    else:
        with as_regular_file(source) as path:
            if (table := read_table(path)).columns:
                yield from (read_tasks if is_label_studio(table) else read_note_lines)(table, date_order)
