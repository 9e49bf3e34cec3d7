"""FHIR DocumentReference resources, alone, in a Bundle, or in a bulk export's NDJSON."""

import binascii
import codecs
import re
from base64 import b64decode
from collections.abc import Callable, Collection, Iterator
from typing import Any

from medtrail.reading.documents import document_text
from medtrail.reading.log import ReadingLog, UnreadableError
from medtrail.reading.notes.layout import LEFT_OUT_BY_STATUS
from medtrail.reading.tables.rows import Row, Table

_COLUMNS = ("note_id", "patient_id", "note_date", "status", "text")
_BEST_FIRST = ("text/plain", "html", "rtf", "word", "pdf")
_CHARSET = re.compile(r"charset=\"?([\w-]+)")
_HISTORY = re.compile(r"/_history/.*")

Resource = dict[str, Any]


def is_fhir(table: Table) -> bool:
    """Tell whether a JSON table's objects are FHIR resources."""
    return table.open_ended and "resourceType" in table.columns


def fhir_table(resources: Table, log: ReadingLog) -> Table:
    """Return a table with a row for each DocumentReference. Attachments are decoded only if the text is asked for."""

    def scan(wanted: Collection[str]) -> Iterator[Row]:
        found = False
        for row in resources.scan(resources.columns):
            if row.fault:
                yield row
            for resource, neighbours in _document_references(dict(row.values), {}):
                found = True
                yield _note_row(row, resource, neighbours, log if "text" in wanted else None)
        if not found:
            log.warn(resources.name, "holds no DocumentReference, so no notes")

    return Table(resources.name, _COLUMNS, scan, open_ended=True)


def _document_references(
    resource: Resource, outer: dict[str, Resource]
) -> Iterator[tuple[Resource, dict[str, Resource]]]:
    """Yield each DocumentReference with the resources of its Bundle, under the references that lead to them."""
    if resource.get("resourceType") == "DocumentReference":
        yield resource, outer
    elif resource.get("resourceType") == "Bundle":
        entries = [entry for entry in _objects(resource, "entry") if isinstance(entry.get("resource"), dict)]
        neighbours = {}
        for entry in entries:
            inner = entry["resource"]
            neighbours[_string(entry, "fullUrl") or "?"] = inner
            neighbours[f"{inner.get('resourceType')}/{inner.get('id')}"] = inner
        for entry in entries:
            entry["resource"].setdefault("id", _id_in(_string(entry, "fullUrl")))
            yield from _document_references(entry["resource"], neighbours)


def _note_row(row: Row, resource: Resource, neighbours: dict[str, Resource], log: ReadingLog | None) -> Row:
    attachments = [content.get("attachment") for content in _objects(resource, "content")]
    subject = _string(resource, "subject", "reference")
    statuses = (_string(resource, "status"), _string(resource, "docStatus"))
    values = {
        "note_id": _string(resource, "id"),
        "patient_id": _string(neighbours.get(subject), "id")
        or _id_in(subject)
        or _string(resource, "subject", "identifier", "value"),
        # The time of care comes first: `date` is only when the reference was made.
        "note_date": _string(resource, "context", "period", "start")
        or next(filter(None, (_string(attachment, "creation") for attachment in attachments)), "")
        or _string(resource, "date"),
        "status": next((status for status in statuses if status in LEFT_OUT_BY_STATUS), ""),
    }
    if log and not values["status"]:
        contained = {f"#{inner.get('id')}": inner for inner in _objects(resource, "contained")}
        attachments = [_resolve(attachment, contained, neighbours) for attachment in attachments]
        try:
            values["text"] = _text(attachments, lambda message: log.warn(row.place, message))
        except UnreadableError as error:
            return Row(values, row.source, row.number, str(error))
    return Row(values, row.source, row.number)


def _resolve(attachment: Any, contained: dict[str, Resource], neighbours: dict[str, Resource]) -> Any:
    """Return the Binary that an attachment points to, if the same file holds it. Nothing is ever fetched."""
    url = _string(attachment, "url")
    if not url or _string(attachment, "data"):
        return attachment
    return contained.get(url) or neighbours.get(url) or neighbours.get(f"Binary/{_id_in(url)}") or attachment


def _text(attachments: list[Any], warn: Callable[[str], None]) -> str:
    """Return the text of the best format that can be read. Several attachments of that format are parts of one note."""
    formats: dict[str, list[str]] = {}
    for attachment in attachments:
        if data := _string(attachment, "data"):
            formats.setdefault(_string(attachment, "contentType").lower(), []).append(data)
    errors = []
    for content_type in sorted(formats, key=lambda name: [word not in name for word in _BEST_FIRST]):
        try:
            return "\n\n".join(_decode(data, content_type, warn) for data in dict.fromkeys(formats[content_type]))
        except UnreadableError as error:
            errors.append(error)
    if any(_string(attachment, "url") for attachment in attachments):
        errors.append(UnreadableError("the attachment has only a url, and medtrail fetches nothing"))
    raise errors[0] if errors else UnreadableError("the resource has no attachment with data")


def _decode(data: str, content_type: str, warn: Callable[[str], None]) -> str:
    charset = _CHARSET.search(content_type)
    try:
        letters = "".join(data.split()).rstrip("=")
        blob = b64decode(letters + "=" * (-len(letters) % 4), altchars=b"-_", validate=True)
    except (binascii.Error, ValueError):
        raise UnreadableError("the attachment's data is not valid base64") from None
    try:
        encoding = codecs.lookup(charset[1]).name if charset else None
        return document_text(blob, content_type.partition(";")[0].strip(), encoding, warn)
    except (LookupError, UnicodeError):
        raise UnreadableError("the attachment's charset is unknown") from None


def _id_in(reference: str) -> str:
    """Return `7` for `Patient/7`, for a full URL of it, and for `urn:uuid:7`."""
    return _HISTORY.sub("", reference).rpartition("/")[2].removeprefix("urn:uuid:")


def _string(value: Any, *keys: str) -> str:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return str(value) if isinstance(value, str | int) else ""


def _objects(resource: Resource, key: str) -> list[Resource]:
    items = resource.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
