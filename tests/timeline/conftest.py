"""Mentions that are written out by hand, so that these tests do not depend on a model. The report's use them too."""

import csv

import pytest

from medtrail.cli.main import main
from medtrail.labels import CATEGORY_OF, ENDINGS, STATUS_OF
from medtrail.names.lexicon import Concept, Lexicon
from medtrail.records import Mention
from medtrail.writing.columns import columns_of, row_getter
from medtrail.writing.tables import write_table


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
def save(tmp_path):
    """Write mentions as `medtrail extract` would, but with no run record, and return the path."""

    def write(mentions, name="mentions.csv", without=()):
        columns = {column: kind for column, kind in columns_of(Mention).items() if column not in without}
        write_table(tmp_path / name, columns, map(row_getter(columns), mentions))
        return tmp_path / name

    return write


@pytest.fixture
def run(capsys):
    """Run a command line, and return its exit status and standard error."""
    return lambda *arguments: (main(list(map(str, arguments))), capsys.readouterr().err)


@pytest.fixture(scope="session")
def rows_of():
    """Read a CSV file as a list of dicts."""
    return lambda path: list(csv.DictReader(path.read_text("utf-8-sig").splitlines(keepends=True)))
