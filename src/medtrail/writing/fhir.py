"""Write mentions as FHIR R4 MedicationStatement resources, one on each line."""

import hashlib
import json
import re
from typing import Any

from medtrail.names.lexicon import JOINER
from medtrail.records import Mention, Note
from medtrail.writing.formats import TextFormat
from medtrail.writing.terminal import printable

_RXNORM = "http://www.nlm.nih.gov/research/umls/rxnorm"
_SYSTEM = "urn:medtrail:"
_ID = re.compile(r"[A-Za-z0-9.-]{1,64}")
# An allergy, a drug that is only considered and another person's drug say nothing of the patient's use.
_STATUS_OF = {
    "start": "active",
    "restart": "active",
    "continue": "active",
    "increase": "active",
    "decrease": "active",
    "stop": "stopped",
    "past": "stopped",
    "hold": "on-hold",
    "given": "completed",
    "not_taken": "not-taken",
    # For models that tell a status and no event:
    "started": "active",
    "continuing": "active",
    "discontinued": "stopped",
}

Json = dict[str, Any]


class MedicationStatements(TextFormat):
    """One statement for each mention of the patient's use, or for each coded ingredient of a combination."""

    unit = "statement"

    def __init__(self, quotes: bool = True) -> None:
        self._quotes = quotes

    def rows(self, note: Note, mentions: list[Mention]) -> list[Any]:
        # Ids depend on the note alone, so that loading a second run updates the first one's resources.
        key = hashlib.sha256(json.dumps([note.note_id, note.patient_id, str(note.note_date), note.text]).encode())
        return [
            self._statement(f"{key.hexdigest()[:32]}-{mention.start}-{number}", mention, medication)
            for mention in mentions
            if _event(mention) in _STATUS_OF
            for number, medication in enumerate(_medications(mention))
        ]

    def line(self, row: Any) -> str:
        return json.dumps(row) + "\n"

    def _statement(self, statement_id: str, mention: Mention, medication: Json) -> Json:
        tags = [_coding("event", _event(mention)), *([_coding("timing", "planned")] if mention.planned else [])]
        resource = {
            "resourceType": "MedicationStatement",
            "id": statement_id,
            "meta": {"tag": tags},
            "status": _status(mention),
            "statusReason": self._reasons(mention),
            "medicationCodeableConcept": medication,
            "subject": _reference("Patient", mention.patient_id),
            **_effective(mention),
            "dateAsserted": mention.note_date,
            "derivedFrom": [_reference("DocumentReference", mention.note_id)],
            "note": self._quote(mention.sentence),
            "dosage": self._quote(mention.dose),
        }
        return {name: value for name, value in resource.items() if value}  # FHIR allows no empty value

    def _reasons(self, mention: Mention) -> list[Json]:
        codes = {"reason": mention.reason, "reason-category": mention.reason_category}
        if not (codings := [_coding(system, code) for system, code in codes.items() if code]):
            return []
        words = printable(mention.reason_text) if self._quotes else ""
        return [{"coding": codings, "text": words or codings[0]["code"].replace("_", " ")}]

    def _quote(self, text: str) -> list[Json]:
        return [{"text": printable(text)}] if self._quotes and text.strip() else []


def _event(mention: Mention) -> str:
    return mention.event or mention.status


def _status(mention: Mention) -> str:
    status = _STATUS_OF[_event(mention)]
    if mention.planned and _event(mention) in ("start", "restart", "started", "given"):
        return "intended"
    return "completed" if status == "stopped" and mention.reason == "completed" else status


def _medications(mention: Mention) -> list[Json]:
    """Several codings of one concept must mean the same, so each ingredient is a concept of its own."""
    if not mention.rxcui:
        return [{"text": printable(mention.drug) or "unnamed medication"}]
    codes, names = mention.rxcui.split(JOINER), mention.drug.split(JOINER)
    names = names if len(names) == len(codes) else [mention.drug] * len(codes)
    return [
        {"coding": [{"system": _RXNORM, "code": code, "display": name}], "text": mention.drug}
        for code, name in zip(codes, names, strict=True)
    ]


def _effective(mention: Mention) -> Json:
    if mention.event_date and mention.status in ("started", "discontinued"):
        return {"effectivePeriod": {"start" if mention.status == "started" else "end": mention.event_date}}
    return {"effectiveDateTime": mention.event_date}


def _reference(resource_type: str, source_id: str) -> Json:
    """Refer to a resource by its id or, where FHIR allows no such id, by an identifier."""
    if _ID.fullmatch(source_id):
        return {"reference": f"{resource_type}/{source_id}"}
    if source_id.strip():
        return {"type": resource_type, "identifier": {"value": source_id}}
    return {"type": resource_type, "display": "unknown"}


def _coding(system: str, code: str) -> Json:
    return {"system": _SYSTEM + system, "code": code}
