"""Label Studio's JSON export, and the tasks that `--format label-studio` writes for it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from medtrail.errors import MedtrailError
from medtrail.reading.labelled.checks import NoteFields, checked_label, checked_note, is_reason_text, reason_span
from medtrail.reading.tables import Row, Table
from medtrail.records import Label, LabelledNote

Json = dict[str, Any]


@dataclass
class _Region:
    """The items of a result that share an id. `values` holds its label, as `kind`, and its choices."""

    place: str
    start: Any = None
    end: Any = None
    quoted: Any = None
    values: Json = field(default_factory=dict)
    linked: list["_Region"] = field(default_factory=list)

    @property
    def is_reason(self) -> bool:
        return is_reason_text(self.values.get("kind"))


def is_label_studio(table: Table) -> bool:
    """Tell whether a JSON table's objects are Label Studio tasks."""
    return "data" in table.columns and not {"annotations", "predictions"}.isdisjoint(table.columns)


def read_tasks(tasks: Table, date_order: str | None) -> Iterator[LabelledNote]:
    """Yield the tasks that have been annotated. Predictions count only in a file that has not been through the tool."""
    source = "annotations" if "annotations" in tasks.columns else "predictions"

    def scan(_: Collection[str]) -> Iterator[Row]:
        return (replace(task, values=_object(task.get("data"))) for task in tasks)

    data = replace(tasks, columns=tuple(dict.fromkeys(key for row in scan(()) for key in row.values)), scan=scan)
    fields = NoteFields(data, date_order)
    for task, row in zip(tasks, data, strict=True):
        if attempts := [attempt for attempt in _objects(task.get(source)) if not attempt.get("was_cancelled")]:
            note = fields.note(row)
            best = max(reversed(attempts), key=lambda one: (bool(one.get("ground_truth")), str(one.get("updated_at"))))
            regions = _regions(note.text, _objects(best.get("result")), task.place)
            yield checked_note(note, _labels(note.text, regions), task.place)


def _regions(text: str, items: list[Json], place: str) -> list[_Region]:
    regions: dict[str, _Region] = {}
    for item in items:
        value, control = _object(item.get("value")), item.get("type")
        if control not in ("labels", "choices") or (control == "choices" and value.keys() == {"choices"}):
            continue  # a comment, or a choice about the whole note
        key = str(item.get("id") or (value.get("start"), value.get("end")))
        region = regions.setdefault(key, _Region(f"{place}, region {len(regions) + 1}"))
        if control == "labels" or region.start is None:
            region.start, region.end, region.quoted = _span(text, value)
        chosen = value.get(control)
        name = "kind" if control == "labels" else str(item.get("from_name")).lower()
        region.values[name] = chosen[0] if isinstance(chosen, list) and len(chosen) == 1 else chosen or None
    for item in items:
        if item.get("type") == "relation":
            first, second = regions.get(str(item.get("from_id"))), regions.get(str(item.get("to_id")))
            if first and second:
                first.linked.append(second)
                second.linked.append(first)
    return list(regions.values())


def _span(text: str, value: Json) -> tuple[Any, Any, Any]:
    """Return a region's offsets and words. Some versions count an emoji as two, and write a line break as `\\n`."""
    start, end, quoted = value.get("start"), value.get("end"), value.get("text")
    if type(start) is not int or type(end) is not int or not isinstance(quoted, str) or text[start:end] == quoted:
        return start, end, quoted
    quoted = quoted.replace("\\n", "\n")
    if start >= 0 and text[start:end] != quoted:
        before = text.encode("utf-16-le", "surrogatepass")[: 2 * start].decode("utf-16-le", "replace")
        if text.startswith(quoted, len(before)):
            return len(before), len(before) + len(quoted), quoted
    return start, end, quoted


def _labels(text: str, regions: list[_Region]) -> Iterator[Label]:
    for region in regions:
        linked = [
            (one.place, one.start, one.end, one.quoted) for one in region.linked if one.is_reason != region.is_reason
        ]
        if not region.is_reason:
            kind, event, reason = map(region.values.get, ("kind", "event", "reason"))
            span = reason_span(text, linked)
            yield checked_label(text, region.place, region.start, region.end, kind, event, reason, *span, region.quoted)
        elif not linked:
            raise MedtrailError(f"{region.place}: this ReasonText has no relation to a mention")


def _object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def _objects(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
