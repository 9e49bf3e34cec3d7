"""Who may reach the server and the project's files."""

import http.client
import os
import queue
import signal
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest

from medtrail.review import server
from medtrail.review.app import create_app


@pytest.fixture
def app(make_project):
    return create_app(make_project("Takes [digoxin|continue]."), "secret")


def test_every_address_needs_the_token(app):
    rules = [rule for rule in app.url_map.iter_rules() if rule.endpoint != "static"]
    for path in [rule.rule for rule in rules] + ["/static/main.js", "/static/wrong/main.js", "/missing"]:
        for query in ("", "?token=", "?token=secre", "?token=é"):
            assert app.test_client().get(path + query).status_code == 403
            assert app.test_client().post(path + query, json={}).status_code == 403
    assert app.test_client().get("/?token=secret").status_code == 200


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "127.0.0.1:8000", "Origin": "http://127.0.0.1:8000"}, 200),
        ({"Host": "localhost:9000"}, 200),
        ({"Host": "example.test:8000"}, 403),
        ({"Host": "localhost.example.test"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://example.test"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:8001"}, 403),
        ({"Host": "localhost:8000", "Origin": "null"}, 403),
    ],
)
def test_host_and_origin(app, headers, status):
    reply = app.test_client().post("/api/overview?token=secret", json={"reviewer": "A"}, headers=headers)
    assert reply.status_code == status
    assert reply.headers["Cache-Control"] == "no-store"
    assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
    assert "unsafe" not in reply.headers["Content-Security-Policy"]


def test_an_unexpected_failure_quotes_nothing(make_project, desk, monkeypatch, capsys):
    def fail(*arguments):
        raise KeyError("words of a note")

    monkeypatch.setattr("medtrail.review.app.overview", fail)
    reply = desk(make_project("x")).post("overview")
    assert reply.status_code == 500
    assert "words" not in reply.text + capsys.readouterr().err


def test_the_server_listens_on_loopback_with_a_new_token_and_stops_cleanly(make_project, serve):
    folder = make_project("Takes [digoxin|continue].")
    first, second = serve(folder), serve(folder)
    address = urlsplit(first.address)
    assert [one.laddr for one in psutil.Process(first.process.pid).net_connections()] == [("127.0.0.1", address.port)]
    for query, status in ((address.query, 200), (urlsplit(second.address).query, 403)):
        connection = http.client.HTTPConnection(address.netloc)
        connection.request("GET", f"/?{query}")
        assert connection.getresponse().status == status
        connection.close()
    first.process.send_signal(signal.SIGINT)
    assert first.process.wait(10) == 0
    assert len(first.process.stderr.readlines()) == 1


def test_the_browser_is_not_given_the_token_on_its_command_line(make_project, monkeypatch):
    folder, opened = make_project("Well."), queue.Queue()
    monkeypatch.setattr(server, "_has_desktop", lambda: True)
    monkeypatch.setattr(server.webbrowser, "open", opened.put)

    def run():
        link = folder / "open.html"
        assert opened.get(timeout=10) == link.as_uri()
        assert "?token=" in link.read_text()
        assert link.stat().st_mode & 0o777 == 0o600

    monkeypatch.setattr(server, "create_server", lambda *arguments, **options: SimpleNamespace(run=run))
    with server.listen(0) as listener:
        server.serve(folder, listener, None, browser=True)
    assert [path.name for path in folder.iterdir()] == ["review.sqlite"]


def test_files_are_their_owners_alone(make_project, desk, review, tmp_path):
    umask = os.umask(0)
    try:
        folder = make_project("Takes [digoxin|continue].")
        reviewer = desk(folder)
        reviewer.label(reviewer.item("n1"), "digoxin continue")
        review("--project", folder, "--export", tmp_path / "labels.jsonl")
    finally:
        os.umask(umask)
    paths = [folder, *folder.iterdir(), tmp_path / "labels.jsonl"]
    assert [path.stat().st_mode & 0o777 for path in paths] == [0o700, 0o600, 0o600]
    for path in paths[:2]:  # as after a careless copy
        path.chmod(0o755)
    review("--project", folder)
    assert [path.stat().st_mode & 0o777 for path in paths] == [0o700, 0o600, 0o600]
