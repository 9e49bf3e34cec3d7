"""What a reviewer fills in for a note: its mentions, each kept under the key `START:END`."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import cache
from typing import Any

from medtrail.errors import MedtrailError
from medtrail.names.lexicon import Lexicon
from medtrail.reading.labelled.checks import check_span
from medtrail.reading.labelled.review_project import label_from
from medtrail.records import Label
from medtrail.review.project import Design, Part, Parts, Project
from medtrail.writing.spans import label_of

_PLACE = "this mention"
_lexicon = cache(Lexicon)


class NoteForm:
    """One note. With a `design` it belongs to a sample, and the form gives out none of the model's answers."""

    def __init__(self, project: Project, subject: int, design: Design | None) -> None:
        self._project, self._subject, self._design = project, subject, design
        self._note = project.note(subject)

    def content(self) -> dict[str, Any]:
        """Return what the page shows."""
        note = self._note
        return {
            "note_id": note.note_id,
            "patient_id": note.patient_id,
            "date": str(note.note_date or ""),
            "text": note.text,
        }

    def blank(self) -> Parts:
        """Return the mentions that a reviewer starts from."""
        if self._design and not self._design.marks_names:
            return {}
        mentions = self._project.mentions(self._subject)
        if self._design:
            return _keyed([self._open_mark(mention.start, mention.end) for mention in mentions])
        return _keyed(
            [{**asdict(label_of(self._note, one)), "checked": False, "confidence": one.confidence} for one in mentions]
        )

    def merged(self, answers: Sequence[Parts]) -> Parts:
        """Return where a settlement starts: what all agree on, and an open mark over each difference."""
        marks = []
        for cluster in _clusters(answers):
            spans = [part for parts in cluster for part in parts]
            whole = min(part["start"] for part in spans), max(part["end"] for part in spans)
            marks += cluster[0] if _is_agreed(cluster) else [self._open_mark(*whole)]
        return _keyed(marks)

    def checked(self, key: str, part: Part, others: Parts) -> Part:
        """Return a mention as it is stored, or fail if it is not one."""
        start, end = part.get("start"), part.get("end")
        check_span(self._note.text, _PLACE, start, end)
        if key != f"{start}:{end}":
            raise MedtrailError(f"{_PLACE}: its key is not its offsets")
        if not part.get("event"):
            return self._open_mark(part["start"], part["end"])
        if any(other["start"] < end and start < other["end"] for other in others.values()):
            raise MedtrailError("these words overlap another mention: remove that one first")
        label = label_from(
            {**part, "kind": part.get("kind") or self._kind(part["start"], part["end"])}, self._note.text, _PLACE
        )
        if part.get("checked") is True:
            return {**asdict(label), "checked": True}
        confidence = part.get("confidence")
        return {
            **asdict(label),
            "checked": False,
            "confidence": confidence if type(confidence) in (int, float) else None,
        }

    @staticmethod
    def is_complete(parts: Parts) -> bool:
        """Tell whether every mention has been decided."""
        return all(part["checked"] for part in parts.values())

    @staticmethod
    def agree(answers: Sequence[Parts]) -> bool:
        """Tell whether answers differ at most in the edges of a name and in a reason's words."""
        return all(map(_is_agreed, _clusters(answers)))

    def _open_mark(self, start: int, end: int) -> Part:
        return {**asdict(Label(start, end, self._kind(start, end), "")), "checked": False}

    def _kind(self, start: int, end: int) -> str:
        concept = _lexicon().lookup(self._note.text[start:end])
        return concept.kind if concept else "drug"


def labels_in(parts: Parts) -> tuple[Label, ...]:
    """Return the labels of a finished answer."""
    return tuple(Label(**{name: value for name, value in part.items() if name != "checked"}) for part in parts.values())


def _keyed(marks: Sequence[Part]) -> Parts:
    return {f"{mark['start']}:{mark['end']}": mark for mark in marks}


def _clusters(answers: Sequence[Parts]) -> Iterator[list[list[Part]]]:
    """Yield each run of overlapping mentions, as a list for each answer."""
    marks = sorted(
        ((part, who) for who, parts in enumerate(answers) for part in parts.values()), key=lambda one: one[0]["start"]
    )
    cluster: list[list[Part]] = []
    reach = 0
    for part, who in marks:
        if part["start"] >= reach:
            if cluster:
                yield cluster
            cluster = [[] for _ in answers]
        cluster[who].append(part)
        reach = max(reach, part["end"])
    if cluster:
        yield cluster


def _is_agreed(cluster: list[list[Part]]) -> bool:
    return len({tuple((part["kind"], part["event"], part["reason"]) for part in parts) for parts in cluster}) == 1
