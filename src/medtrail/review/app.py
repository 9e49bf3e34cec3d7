"""The review page's addresses."""

import hashlib
import sys
from base64 import b64encode
from dataclasses import asdict
from pathlib import Path
from typing import Any

from flask import Flask, Response, render_template, request
from werkzeug.exceptions import BadRequest, HTTPException

from medtrail.errors import MedtrailError
from medtrail.labels import KINDS, REASONS, STATUS_OF
from medtrail.reading.labelled.review_project import read_project
from medtrail.review.decisions import Change, ConflictError, decide
from medtrail.review.export import figures_csv, labelled_lines
from medtrail.review.guards import POLICY, add_guards
from medtrail.review.overview import likely_reviewer, overview
from medtrail.review.project import Project, open_project
from medtrail.review.queues import Queue
from medtrail.review.report import report_page, report_styles

_LARGEST_REQUEST = 32 << 20  # bytes: "accept all" on a note of 50,000 mentions
_LARGEST_NUMBER = 2**63 - 1  # that SQLite takes

Reply = tuple[dict[str, Any], int]


def create_app(folder: Path, token: str, reviewer: str | None = None) -> Flask:
    """Return the application for a project. `reviewer` is the name that the page suggests, if the user gave one."""
    app = Flask(__name__, static_url_path=f"/static/{token}")
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST
    add_guards(app, token)
    app.register_error_handler(Exception, _failure)

    @app.get("/")
    def page() -> str:
        with open_project(folder) as project:
            name = reviewer or likely_reviewer(project)
        settings = {"reviewer": name, "kinds": KINDS, "statuses": STATUS_OF, "reasons": REASONS}
        return render_template("review.html", settings=settings)

    @app.post("/api/overview")
    def tasks() -> dict[str, Any]:
        with open_project(folder) as project:
            return overview(project, _field("reviewer", str))

    @app.post("/api/open")
    def open_item() -> dict[str, Any]:
        with open_project(folder, write=True) as project:
            queue = _queue(project)
            subject = queue.find(_field("position", int), _field("move", str))
            item = queue.show(subject, _field("reveal", bool, None)) if subject else None
            return {"item": item, "progress": queue.progress()}

    @app.post("/api/decide")
    def save() -> Reply:
        subject, changes = _field("subject", int), list(map(_change, _field("changes", list)))
        with open_project(folder, write=True) as project:
            queue = _queue(project)
            try:
                answer = decide(queue, subject, changes, _field("done", bool, None))
            except ConflictError as error:
                return {"error": str(error), "answer": asdict(queue.answer(subject))}, 409
            return {"answer": asdict(answer), "progress": queue.progress()}, 200

    @app.get("/report.html")
    def report() -> Response:
        styles = b64encode(hashlib.sha256(report_styles().encode()).digest()).decode()
        with open_project(folder) as project:
            policy = {"Content-Security-Policy": f"{POLICY}; style-src 'sha256-{styles}'"}
            return Response(report_page(project), headers=policy)

    @app.get("/figures.csv")
    def figures() -> Response:
        with open_project(folder) as project:
            return _download(figures_csv(project), "text/csv")

    @app.get("/labels.jsonl")
    def labels() -> Response:
        return _download(labelled_lines(list(read_project(folder))), "application/jsonl")

    return app


def _queue(project: Project) -> Queue:
    return Queue(project, _field("task", str), _field("reviewer", str), bool(_field("settling", bool, None)))


def _field(name: str, kind: type, *missing: None) -> Any:
    """Return a field of the request's JSON. It may be absent or null if `missing` holds None."""
    value = request.json.get(name) if isinstance(request.json, dict) else None
    if value not in missing and (type(value) is not kind or (isinstance(value, int) and abs(value) > _LARGEST_NUMBER)):
        raise BadRequest(f"{name} must be of type {kind.__name__}")
    return value


def _change(sent: Any) -> Change:
    match sent:
        case {"key": str(key), "before": dict() | None as before, "after": dict() | None as after}:
            return Change(key, before, after)
    raise BadRequest("a change needs a key, before and after")


def _download(text: str, mimetype: str) -> Response:
    return Response(text, mimetype=mimetype, headers={"Content-Disposition": "attachment"})


def _failure(error: Exception) -> Reply:
    if isinstance(error, HTTPException):
        return {"error": error.description}, error.code or 500
    if isinstance(error, MedtrailError):
        return {"error": str(error)}, 400
    message = f"the server failed on {request.endpoint} ({type(error).__name__})"  # its words might quote a note
    print(f"medtrail: error: {message}", file=sys.stderr)
    return {"error": message}, 500
