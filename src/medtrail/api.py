"""The functions that `import medtrail` offers."""

from collections.abc import Iterable
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from medtrail.extraction.extractor import Extractor
from medtrail.extraction.settings import DEFAULT_MODEL, Settings
from medtrail.records import Mention


def load(
    model: str | Path = DEFAULT_MODEL, *, vocabulary: str | Path | Iterable[str | Path] = (), device: str = "cpu"
) -> Extractor:
    """Load a model by its name or folder, with the user's own vocabulary files if any."""
    paths = [vocabulary] if isinstance(vocabulary, str | Path) else vocabulary
    return Extractor(Settings(str(model), tuple(map(str, paths)), device))


def extract(
    text: str, *, note_id: str = "", patient_id: str = "", note_date: date | str | None = None
) -> list[Mention]:
    """Return the mentions of one note, by the default model."""
    return _default().extract(text, note_id=note_id, patient_id=patient_id, note_date=note_date)


def extract_frame(
    notes: Any,
    *,
    text_column: str | None = None,
    id_column: str | None = None,
    patient_column: str | None = None,
    date_column: str | None = None,
    date_order: str | None = None,
    workers: int | None = None,
    skip_unreadable: bool = False,
    model: str | Path = DEFAULT_MODEL,
    vocabulary: str | Path | Iterable[str | Path] = (),
) -> Any:
    """Return the mentions of a pandas, Polars, Arrow or Spark frame of notes, as a frame of the same kind.

    `model` and `vocabulary` are as in `load`, and the other options as in `Extractor.extract_frame`.
    """
    extractor = _default() if model == DEFAULT_MODEL and not vocabulary else load(model, vocabulary=vocabulary)
    return extractor.extract_frame(
        notes,
        text_column=text_column,
        id_column=id_column,
        patient_column=patient_column,
        date_column=date_column,
        date_order=date_order,
        workers=workers,
        skip_unreadable=skip_unreadable,
    )


@cache
def _default() -> Extractor:
    return load()
