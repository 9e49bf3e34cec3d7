"""Write notes as Label Studio tasks, with their mentions as predictions."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

from medtrail.labels import EVENTS, KINDS, REASONS
from medtrail.records import Label, Mention, Note
from medtrail.writing.formats import TextFormat
from medtrail.writing.spans import label_of

CONFIGURATION = ".config.xml"
Json = dict[str, Any]


class LabelStudioTasks(TextFormat):
    """A JSON list with one task for each note, and beside it the labelling configuration that the tasks need."""

    unit = "task"

    def rows(self, note: Note, mentions: list[Mention]) -> list[Any]:
        data = {
            "text": note.text,
            "note_id": note.note_id,
            "patient_id": note.patient_id,
            "note_date": str(note.note_date or ""),
        }
        results = list(_results(note.text, [label_of(note, mention) for mention in mentions]))
        version = {"model_version": mentions[0].model} if mentions else {}
        return [{"data": data, "predictions": [{**version, "result": results}]}]

    def show(self, file: TextIO, pieces: Iterable[str]) -> None:
        separator = "[\n"
        for piece in filter(None, pieces):
            file.write(separator + piece[:-1].replace("\n", ",\n"))
            separator = ",\n"
        file.write("\n]\n" if separator == ",\n" else "[]\n")

    def save(self, path: Path, pieces: Iterable[str]) -> None:
        super().save(path, pieces)
        path.with_name(path.name + CONFIGURATION).write_text(_configuration(), "utf-8")


def _results(text: str, labels: Iterable[Label]) -> Iterator[Json]:
    """Items that share an id are one region. A reason's words are a region of their own, linked from the mention."""
    reasons = set()
    for number, label in enumerate(labels, 1):
        mention, span = f"m{number}", _span(text, label.start, label.end)
        yield _item(mention, "kind", "labels", span, label.kind)
        for name, value in (("event", label.event), ("reason", label.reason)):
            if value:
                yield _item(mention, name, "choices", span, value)
        if label.reason_start is not None and label.reason_end is not None:
            if (reason := f"r{label.reason_start}-{label.reason_end}") not in reasons:
                reasons.add(reason)
                yield _item(reason, "kind", "labels", _span(text, label.reason_start, label.reason_end), "ReasonText")
            yield {"from_id": mention, "to_id": reason, "type": "relation", "direction": "right"}


def _span(text: str, start: int, end: int) -> Json:
    return {"start": start, "end": end, "text": text[start:end]}


def _item(region: str, name: str, control: str, span: Json, value: str) -> Json:
    return {"id": region, "from_name": name, "to_name": "text", "type": control, "value": {**span, control: [value]}}


def _configuration() -> str:
    def options(tag: str, values: Iterable[str]) -> str:
        return "\n".join(f'    <{tag} value="{value}"/>' for value in values)

    return f"""\
<View>
  <Labels name="kind" toName="text">
{options("Label", [*KINDS, "ReasonText"])}
  </Labels>
  <Text name="text" value="$text"/>
  <Choices name="event" toName="text" perRegion="true" showInline="true">
{options("Choice", EVENTS)}
  </Choices>
  <Choices name="reason" toName="text" perRegion="true" showInline="true">
{options("Choice", REASONS)}
  </Choices>
</View>
"""
