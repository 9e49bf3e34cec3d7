"""What a reviewer fills in for a patient: the episodes of the sample's drugs, each kept under a number."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from medtrail.errors import MedtrailError
from medtrail.labels import REASONS
from medtrail.reading.labelled.checks import one_of
from medtrail.review.project import Design, Part, Parts, Project
from medtrail.timeline.episodes import DISCONTINUED, HELD, ONGOING

EPISODE_STATUSES = (DISCONTINUED, HELD, ONGOING)
_OTHER_DRUG = "another product"
_PLACE = "this episode"


class PatientForm:
    """All of one patient's notes. The drug's names are marked, to find the way by, but nothing that is said of them."""

    def __init__(self, project: Project, subject: int, design: Design) -> None:
        self._project, self._subject = project, subject
        self._drugs = [*design.ingredients, _OTHER_DRUG]

    def content(self) -> dict[str, Any]:
        """Return what the page shows."""
        notes = []
        for number in self._project.notes_of_patient(self._subject):
            note, mentions = self._project.note(number), self._project.mentions(number)
            names = [
                {"start": one.start, "end": one.end, "drug": one.drug} for one in mentions if one.drug in self._drugs
            ]
            notes.append({"note_id": note.note_id, "date": str(note.note_date), "text": note.text, "names": names})
        return {"patient_id": note.patient_id, "notes": notes, "drugs": self._drugs}

    def blank(self) -> Parts:
        """Return the episodes that a reviewer starts from."""
        return {}

    def merged(self, answers: Sequence[Parts]) -> Parts:
        """Return where a settlement starts. One reviewer's episodes are taken as a whole, and then edited."""
        return {}

    def checked(self, key: str, part: Part, others: Parts) -> Part:
        """Return an episode as it is stored, or fail if it is not one."""
        if not (key.isascii() and key.isdecimal()) or part.get("drug") not in self._drugs:
            raise MedtrailError(f"{_PLACE}: it needs a number, and one of the sample's drugs")
        status = one_of(EPISODE_STATUSES, part.get("status"), "status", _PLACE)
        if status == ONGOING:
            return {"drug": part["drug"], "status": status, "reason": "", "end_date": ""}
        reason = one_of(REASONS, part.get("reason") or "unknown", "reason", _PLACE)
        return {"drug": part["drug"], "status": status, "reason": reason, "end_date": _iso_date(part.get("end_date"))}

    @staticmethod
    def is_complete(parts: Parts) -> bool:
        """Tell whether the answer may be finished. No episode is an answer too, and a date may be unknown."""
        return True

    @staticmethod
    def agree(answers: Sequence[Parts]) -> bool:
        """Tell whether answers hold the same episodes, in any order."""
        return len({tuple(sorted(tuple(part.values()) for part in parts.values())) for parts in answers}) == 1


def _iso_date(typed: Any) -> str:
    """Read a date that starts with its year. A month or year alone is its first day, as in a timeline."""
    if not typed:
        return ""
    try:
        numbers = [int(number) for number in typed.replace("/", "-").replace(".", "-").split("-")]
        if numbers[0] >= 1900:
            return date(*numbers, *[1] * (3 - len(numbers))).isoformat()
    except (AttributeError, OverflowError, TypeError, ValueError):
        pass
    raise MedtrailError("write the date as 2024-03-21, or as 2024-03 or 2024 if no more is known")
