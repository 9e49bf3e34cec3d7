import json
from base64 import b64encode
from datetime import date

import pytest

from medtrail.records import Note

NOTE = Note("50 µg", "d1", "007", date(2024, 3, 4))


def attachment(data=b"50 \xc2\xb5g", content_type="text/plain"):
    return {"contentType": content_type, "data": b64encode(data).decode()}


def reference(*attachments, **fields):
    return {
        "resourceType": "DocumentReference",
        "id": "d1",
        "status": "current",
        "subject": {"reference": "Patient/007"},
        "date": "2024-05-01T10:00:00Z",
        "context": {"period": {"start": "2024-03-04T23:00:00-05:00"}},
        "content": [{"attachment": one} for one in attachments or [attachment()]],
        **fields,
    }


def bundle(**resources):
    entries = [{"fullUrl": f"urn:uuid:{key}", "resource": resource} for key, resource in resources.items()]
    return {"resourceType": "Bundle", "entry": entries}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "resource",
    [
        reference(),
        reference(attachment(b"50 \xb5g", "text/plain; charset=ISO-8859-1")),
        reference(attachment(b"<b>50</b> &micro;g", "text/html")),
        reference(attachment(b"{\\rtf1 50 \\'b5g}", "application/rtf")),
        reference(attachment(b"<p>The same, as HTML</p>", "text/html"), attachment()),
        bundle(p={"resourceType": "Patient", "id": "007"}, d=reference(subject={"reference": "urn:uuid:p"})),
        bundle(d=reference({"url": "Binary/b"}), b={"resourceType": "Binary", "id": "b", **attachment()}),
    ],
)
def test_resources_and_bundles(save, read, resource, indent):
    assert read(save("r.json", json.dumps(resource, indent=indent)), text_column="for other inputs")[0] == [NOTE]


def test_bulk_export(tmp_path, save, read):
    save("Patient.ndjson", [{"resourceType": "Patient", "id": "007", "text": {"div": "<div>Name</div>"}}])
    resources = [
        reference(id="d2", status="entered-in-error"),
        reference(id="d3", docStatus="entered-in-error"),
        reference(id="d4", status="superseded"),
        reference({"url": "Binary/elsewhere"}, id="link"),
        reference({"data": "not base64!"}, id="garbled"),
        reference(attachment(b"scan", "image/tiff"), id="scan"),
        reference(),
    ]
    save("DocumentReference.ndjson.gz", resources)
    notes, log = read(tmp_path)
    assert (notes, log.left_out) == ([NOTE], {"in error": 2, "superseded": 1})
    causes = {unreadable.note_id: unreadable.cause for unreadable in log.unreadable()}
    assert list(causes) == ["link", "garbled", "scan"]
    assert "only a url" in causes["link"]
