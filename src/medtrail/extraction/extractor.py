"""One note's way through the stages: text, names, model, details."""

import re
from collections.abc import Iterator
from datetime import date, datetime
from typing import Any

from medtrail.details.rows import make_rows
from medtrail.errors import MedtrailError
from medtrail.extraction.settings import Settings
from medtrail.model.decision import Model
from medtrail.model.loading import load_model
from medtrail.names.finder import NameFinder
from medtrail.names.lexicon import Lexicon
from medtrail.reading.options import ReadOptions
from medtrail.records import NOTE_LIMIT, Mention, Note
from medtrail.text.document import Document

_PART = 200_000  # characters read at a time, which bounds memory on a huge note
_CUTS = [re.compile(f"(?s:.*)(?:{gap})") for gap in (r"\n\s*\n", r"\.\s", r"\s")]


class Extractor:
    """A loaded model with its vocabulary."""

    def __init__(
        self, settings: Settings | None = None, model: Model | None = None, lexicon: Lexicon | None = None
    ) -> None:
        self.settings = settings = settings or Settings()
        self.model = model or load_model(settings.model, settings.device)
        self.finder = NameFinder(lexicon or _lexicon(settings.vocabulary))

    @property
    def name(self) -> str:
        """The model's name and version, as the `model` column gives it."""
        return self.model.name

    def extract(
        self, text: str, *, note_id: str = "", patient_id: str = "", note_date: date | str | None = None
    ) -> list[Mention]:
        """Return the mentions of one note, in order. `note_date` is a date or ISO text."""
        if not isinstance(text, str | None):
            raise MedtrailError(f"a note must be a str, not {type(text).__name__}; for many notes use extract_frame")
        return self.extract_note(Note(text or "", str(note_id), str(patient_id), _as_date(note_date)))

    def extract_frame(
        self,
        notes: Any,
        *,
        text_column: str | None = None,
        id_column: str | None = None,
        patient_column: str | None = None,
        date_column: str | None = None,
        date_order: str | None = None,
        workers: int | None = None,
        skip_unreadable: bool = False,
    ) -> Any:
        """Return the mentions of a pandas, Polars, Arrow or Spark frame of notes, as a frame of the same kind.

        The options are those of `medtrail extract`; Spark ignores `workers`. A note that cannot be read is an error
        or, with `skip_unreadable`, a warning that names it.
        """
        from medtrail.extraction.frames import extract_frame

        options = ReadOptions(
            text_column=text_column,
            id_column=id_column,
            patient_column=patient_column,
            date_column=date_column,
            date_order=date_order,
        )
        return extract_frame(self, notes, options, workers, skip_unreadable)

    def extract_note(self, note: Note) -> list[Mention]:
        """Return the mentions of a note, in order."""
        if len(note.text) > NOTE_LIMIT:
            raise MedtrailError(f"note {note.note_id!r} is longer than the limit of {NOTE_LIMIT:,} characters")
        mentions = []
        for offset, text in _parts(note.text):
            document = Document(text)
            if candidates := self.finder.find(document):
                decisions = self.model.decide(document, candidates)
                mentions += make_rows(note, document, decisions, offset, self.model.name)
        return mentions


def _lexicon(paths: tuple[str, ...]) -> Lexicon | None:
    if not paths:
        return None
    from medtrail.names.user_terms import read_terms

    return Lexicon(read_terms(paths))


def _as_date(value: date | str | None) -> date | None:
    if not value:
        return None
    try:
        value = value if isinstance(value, date) else datetime.fromisoformat(value)
    except (TypeError, ValueError):
        raise MedtrailError("note_date must be a date, or ISO text such as 2024-03-01") from None
    return value.date() if isinstance(value, datetime) else value


def _parts(text: str) -> Iterator[tuple[int, str]]:
    """Cut a very long note at paragraphs, or failing that at sentences or words."""
    start = 0
    while len(text) - start > _PART:
        cuts = (cut.match(text, start + _PART // 2, start + _PART) for cut in _CUTS)
        stop = next((match.end() for match in cuts if match), start + _PART)
        yield start, text[start:stop]
        start = stop
    yield start, text[start:]
