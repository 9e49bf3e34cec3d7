"""Fixtures that several folders of tests share."""

import csv
import os
import shutil
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import pytest

from medtrail.cli.main import main
from medtrail.labels import CATEGORY_OF, ENDINGS, STATUS_OF
from medtrail.names.lexicon import Concept, Lexicon
from medtrail.records import Mention
from medtrail.writing.columns import columns_of, row_getter
from medtrail.writing.tables import write_table

_DATABASE_NUMBERS = count(1)


def _postgres_programs():
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)  # Debian keeps them off the PATH
    initdb = shutil.which("initdb", path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    if initdb is None:
        pytest.skip("needs PostgreSQL's server: apt-get install postgresql")
    return Path(initdb).parent


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture(scope="session")
def postgres_server():
    """Start a PostgreSQL server of the tests' own, which asks for a password. Give its URL, without a database."""
    programs, port, password = _postgres_programs(), _free_port(), "secret-of-the-tests"
    owner = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root

    with tempfile.TemporaryDirectory(prefix="medtrail-postgres-") as folder:

        def run(program, *arguments):
            command = [programs / program, "--pgdata=data", *arguments]
            subprocess.run(command, check=True, cwd=folder, user=owner, group=owner, stdout=subprocess.DEVNULL)

        Path(folder, "password").write_text(password)
        if owner:
            for path in (folder, Path(folder, "password")):
                shutil.chown(path, owner)
        run("initdb", "--username=medtrail", "--pwfile=password", "--auth=scram-sha-256", "-EUTF8", "--locale=C", "-N")
        run("pg_ctl", "start", "--log=log", f"--options=-h 127.0.0.1 -p {port} -k {folder} -c fsync=off")
        try:
            yield f"postgresql://medtrail:{password}@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


@pytest.fixture
def postgres_url(postgres_server):
    """The URL of a new, empty database, for `--database` and for `psycopg.connect` alike."""
    import psycopg

    name = f"test_{next(_DATABASE_NUMBERS)}"
    with psycopg.connect(f"{postgres_server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{postgres_server}/{name}"


@pytest.fixture(scope="session")
def chromium():
    """A headless Chromium, driven by Playwright. `CHROMIUM` may name the program, if it is not on the PATH."""
    from playwright.sync_api import sync_playwright

    programs = filter(None, map(shutil.which, (os.environ.get("CHROMIUM", "chromium"), "chromium-browser")))
    if (program := next(programs, None)) is None:
        pytest.skip("needs Chromium: apt-get install chromium")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def page(chromium):
    """A fresh browser tab. The test fails if a script on the page does."""
    errors = []
    with chromium.new_context(viewport={"width": 1280, "height": 900}) as context:
        tab = context.new_page()
        tab.set_default_timeout(15_000)
        tab.on("pageerror", lambda error: errors.append(str(error)))
        yield tab
    assert errors == []


@pytest.fixture(scope="session")
def story():
    """Turn lines of `NOTE_DATE EVENT [DRUG] [KEY=VALUE...] [| SENTENCE]` into one patient's mentions.

    An event with `!` is planned, and `on=` is the event's date. The drug is lisinopril unless another is named.
    """
    lexicon = Lexicon()

    def mention(patient_id, number, line):
        facts, _, sentence = line.partition("|")
        day, event, *rest = facts.split()
        values = dict(word.split("=") for word in rest if "=" in word)
        name = " ".join(word for word in rest if "=" not in word) or "lisinopril"
        concept = lexicon.lookup(name) or Concept(name)
        planned, event = event.endswith("!"), event.rstrip("!")
        reason = values.get("why", "unknown" if event in ENDINGS else "")
        return Mention(
            note_id=f"{patient_id}:{values.get('note', day)}",
            patient_id=patient_id,
            note_date=day,
            start=100 * number,
            end=100 * number + len(name),
            text=name,
            kind=concept.kind,
            drug=concept.drug,
            rxcui=concept.rxcui,
            drug_class=concept.drug_class,
            event=event,
            status=STATUS_OF[event],
            planned=planned,
            confidence=0.9,
            reason=reason,
            reason_category=CATEGORY_OF.get(reason, ""),
            reason_text=values.get("words", "").replace("_", " "),
            switched_to=values.get("to", ""),
            dose="",
            event_date=values.get("on", ""),
            section="",
            sentence=sentence.strip(),
            model="by hand",
        )

    return lambda *lines, patient="p1": [mention(patient, number, line) for number, line in enumerate(lines)]


@pytest.fixture
def mention_file(tmp_path):
    """Write mentions as `medtrail extract` would, but with no run record, and return the path."""

    def write(mentions, name="mentions.csv", without=()):
        columns = {column: kind for column, kind in columns_of(Mention).items() if column not in without}
        write_table(tmp_path / name, columns, map(row_getter(columns), mentions))
        return tmp_path / name

    return write


@pytest.fixture
def command(capsys):
    """Run a command line, and return its exit status and standard error."""
    return lambda *arguments: (main(list(map(str, arguments))), capsys.readouterr().err)


@pytest.fixture(scope="session")
def rows_of():
    """Read a CSV file as a list of dicts."""
    return lambda path: list(csv.DictReader(path.read_text("utf-8-sig").splitlines(keepends=True)))
