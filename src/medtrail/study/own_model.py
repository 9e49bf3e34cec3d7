"""Run medtrail's own model on a study's test notes, leaving out any that it was trained on."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from medtrail.extraction.extractor import Extractor
from medtrail.extraction.stream import extract_notes
from medtrail.model.folder import SHIPPED
from medtrail.model.loading import DEFAULT
from medtrail.model.seen import SEEN, fingerprint
from medtrail.records import LabelledNote, Mention


@dataclass(frozen=True, slots=True)
class OwnAnswers:
    """A model's mentions in the test notes that count for it, and a sentence that says which those are."""

    name: str
    mentions: dict[LabelledNote, list[Mention]]
    notice: str


def own_answers(extractor: Extractor, test: Iterable[LabelledNote], *, is_separate: bool, workers: int) -> OwnAnswers:
    """Extract from the unseen test notes. `is_separate` says that the user named them as a test set."""
    notes = list(dict.fromkeys(test))
    counted, notice = _counted(extractor, notes, is_separate)
    results = extract_notes(extractor, (item.note for item in counted), workers)
    mentions = {item: found for item, (_, found) in zip(counted, results, strict=True)}
    return OwnAnswers(extractor.name, mentions, notice)


def _counted(extractor: Extractor, notes: list[LabelledNote], is_separate: bool) -> tuple[list[LabelledNote], str]:
    name, model = extractor.name, extractor.settings.model
    record = (SHIPPED if model == DEFAULT else Path(model)) / SEEN
    remedy = "To compare it, name notes that it has not seen with --test."
    seen = set(record.read_text("ascii", "replace").split()) if record.is_file() else set()
    if not seen:
        unknown = f"The model {name} keeps no record of what it was trained on"
        if is_separate:
            return notes, f"{unknown}. It is counted on the separate test set, which is taken to be new to it."
        return [], f"{unknown}, so it is left out. {remedy}"
    unseen = [item for item in notes if fingerprint(item.note.text) not in seen]
    if len(unseen) == len(notes):
        return notes, f"The model {name} was trained on none of the {len(notes):,} test notes, so all count for it."
    if not unseen:
        return [], f"The model {name} was trained on all {len(notes):,} test notes, so it is left out. {remedy}"
    return unseen, (
        f"The model {name} was trained on {len(notes) - len(unseen):,} of the {len(notes):,} test notes. "
        f"It appears only in a table of its own, where every method is counted on the other {len(unseen):,}."
    )
