"""Write mentions as OMOP's NOTE_NLP table."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from pathlib import Path
from typing import Any

from medtrail import __version__
from medtrail.formulas import looks_like_formula
from medtrail.records import Mention, Note
from medtrail.writing.athena import ConceptIds
from medtrail.writing.columns import Row
from medtrail.writing.crosswalk import Crosswalk, crosswalk_beside
from medtrail.writing.formats import Format, row_limit
from medtrail.writing.tables import save_table

NOTE_NLP = {
    "note_nlp_id": int,
    "note_id": int,
    "section_concept_id": int,
    "snippet": str,
    "offset": str,
    "lexical_variant": str,
    "note_nlp_concept_id": int,
    "note_nlp_source_concept_id": int,
    "nlp_system": str,
    "nlp_date": date,
    "nlp_datetime": datetime,
    "term_exists": str,
    "term_temporal": str,
    "term_modifiers": str,
}
_MODIFIERS = "kind event status reason reason_category confidence event_date section drug rxcui switched_to".split()
_QUOTED_MODIFIERS = ["dose", "reason_text"]
_NOT_HAD = {"not_taken": "negation=true", "considered": "conditional=true", "allergy": "", "other": ""}
_CONTROLS = re.compile(r"[\x00-\x1f]")
_LEAD = re.compile(r"[\s'=+@-]*")
_SEPARATORS = str.maketrans(";=", ", ")
_SNIPPET = 250


def fit(text: str, length: int) -> str:
    """Return text on one line for a varchar of `length`, with room for the apostrophe that CSV may put before it."""
    text = " ".join(_CONTROLS.sub(" ", text).split())
    return text[: length - looks_like_formula(text)]


class NoteNlp(Format):
    """One row for each mention, or for each ingredient of a combination whose concepts are known."""

    def __init__(self, file_format: str, concepts: ConceptIds, quotes: bool = True) -> None:
        self._format, self._concepts, self._quotes = file_format, concepts, quotes
        self.resources = concepts.known
        self.row_limit = row_limit(file_format)
        self._modifiers = _MODIFIERS + (_QUOTED_MODIFIERS if quotes else [])

    def rows(self, note: Note, mentions: list[Mention]) -> list[Any]:
        return [
            (
                mention.note_id,
                _snippet(note, mention) if self._quotes else None,
                str(mention.start),
                fit(mention.text if self._quotes else mention.drug or mention.kind, 250),
                *concepts,
                fit(f"medtrail {__version__} {mention.model}", 250),
                _exists(mention),
                _temporal(mention),
                self._modifiers_of(mention),
            )
            for mention in mentions
            for concepts in self._concepts.of(mention.rxcui)
        ]

    def save(self, path: Path, pieces: Iterable[str]) -> None:
        with crosswalk_beside(path, "note_id") as crosswalk:
            save_table(path, NOTE_NLP, _numbered(self.decode(pieces), crosswalk), self._format)

    def _modifiers_of(self, mention: Mention) -> str:
        values = {name: getattr(mention, name) for name in self._modifiers}
        pairs = [f"{name}={str(value).translate(_SEPARATORS)}" for name, value in values.items() if value]
        flags = [_NOT_HAD.get(mention.event), "planned=true" if mention.planned else None]
        return fit(";".join([*filter(None, flags), *pairs]), 2000)


def _numbered(rows: Iterable[Any], crosswalk: Crosswalk) -> Iterator[Row]:
    now = datetime.now().replace(microsecond=0)
    for number, (note_id, *term, exists, temporal, modifiers) in enumerate(rows, 1):
        yield number, crosswalk.number(note_id), 0, *term, now.date(), now, exists, temporal, modifiers


def _snippet(note: Note, mention: Mention) -> str:
    """Return the sentence or, if that is too long, the text around the name; never with a bullet in front."""
    text = mention.sentence
    if len(text) > _SNIPPET:
        start = max(mention.start - max(_SNIPPET - len(mention.text), 0) // 2, 0)
        text = note.text[start : start + _SNIPPET]
    return fit(_LEAD.sub("", text, count=1), _SNIPPET)


def _exists(mention: Mention) -> str | None:
    if not mention.event and mention.status == "unclassified":  # a model that tells no event cannot say
        return None
    return "N" if mention.event in _NOT_HAD else "Y"


def _temporal(mention: Mention) -> str:
    over = mention.status == "discontinued" or mention.event == "given"
    return "past" if over and not mention.planned else "present"
