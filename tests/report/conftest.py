"""Reports of cohorts that are written out by hand."""

from types import SimpleNamespace

import pytest


@pytest.fixture
def cohort(story):
    """Turn groups of `(PATIENTS, LINE...)` into mentions. The patients are called MRN-GROUP-NUMBER."""
    return lambda *groups: [
        mention
        for group, (size, *lines) in enumerate(groups)
        for number in range(size)
        for mention in story(*lines, patient=f"MRN-{group}-{number}")
    ]


@pytest.fixture
def report(command, rows_of, tmp_path):
    """Run `medtrail report`, and return its page, its tables by name, and its messages."""

    def make(*arguments):
        status, messages = command("report", *arguments, "-o", path := tmp_path / "report.html")
        assert status == 0, messages
        tables = {file.stem: rows_of(file) for file in (tmp_path / "report_tables").glob("*.csv")}
        return SimpleNamespace(path=path, html=path.read_text("utf-8"), messages=messages, **tables)

    return make
