"""Fixtures that several folders of tests share."""

import os
import shutil
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import pytest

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
