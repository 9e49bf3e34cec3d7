"""Turn a model's decisions into mention rows."""

from medtrail.details.doses import find_dose
from medtrail.details.switches import switched_to
from medtrail.details.timing import event_date
from medtrail.details.verbs import event_verb, is_planned
from medtrail.model.decision import Decision
from medtrail.records import Mention, Note
from medtrail.text.document import Document

_EVIDENCE_REACH = 80  # tokens each side of a name, where its sentence runs on beyond that


def make_rows(note: Note, document: Document, decisions: list[Decision], offset: int, model: str) -> list[Mention]:
    """Return a row for each decision. `document` holds the note's text from `offset` on."""
    rows = []
    note_date = note.note_date.isoformat() if note.note_date else ""
    starts, ends = document.starts, document.ends
    used = 0
    for index, decision in enumerate(decisions):
        name, concept = decision.candidate, decision.candidate.concept
        start, end = starts[name.first], ends[name.stop - 1]
        first, stop = document.sentence(name.first)
        first, stop = max(first, name.first - _EVIDENCE_REACH), max(min(stop, name.stop + _EVIDENCE_REACH), name.stop)
        dose, used = find_dose(document.text, start, end, max(used, starts[first]), ends[stop - 1])
        verb = event_verb(document, decision)
        planned = is_planned(document, decision, verb)
        when = event_date(document, decision, verb, planned, note.note_date)
        if when and note.note_date and when < note.note_date:
            planned = False
        rows.append(
            Mention(
                note_id=note.note_id,
                patient_id=note.patient_id,
                note_date=note_date,
                start=offset + start,
                end=offset + end,
                text=document.text[start:end],
                kind=decision.kind,
                drug=concept.drug,
                rxcui=concept.rxcui,
                drug_class=concept.drug_class,
                event=decision.event,
                status=decision.status,
                planned=planned,
                confidence=decision.confidence,
                reason=decision.reason,
                reason_category=decision.reason_category,
                reason_text=document.quote(*decision.reason_tokens) if decision.reason_tokens else "",
                switched_to=switched_to(document, decisions, index) if decision.status == "discontinued" else "",
                dose=dose,
                event_date=when.isoformat() if when else "",
                section=document.heading(name.first).section,
                sentence=document.quote(first, stop),
                model=model,
            )
        )
    return rows
