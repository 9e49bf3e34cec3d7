"""`medtrail timeline --format omop`."""

import psycopg

from medtrail.labels import REASONS

TABLE = """CREATE TABLE drug_exposure (
    drug_exposure_id integer PRIMARY KEY, person_id integer NOT NULL, drug_concept_id integer NOT NULL,
    drug_exposure_start_date date NOT NULL, drug_exposure_start_datetime timestamp,
    drug_exposure_end_date date NOT NULL, drug_exposure_end_datetime timestamp, verbatim_end_date date,
    drug_type_concept_id integer NOT NULL, stop_reason varchar(20), refills integer, quantity numeric,
    days_supply integer, sig text, route_concept_id integer, lot_number varchar(50), provider_id integer,
    visit_occurrence_id integer, visit_detail_id integer, drug_source_value varchar(50),
    drug_source_concept_id integer, route_source_value varchar(50), dose_unit_source_value varchar(50))"""


def test_postgresql_loads_the_table(command, mention_file, story, tmp_path, postgres_url):
    mentions = [
        one
        for reason in REASONS
        for one in story("2024-01-10 start!", f"2024-03-01 stop! why={reason}", patient=reason)
    ]
    output = tmp_path / "exposure.csv"
    assert command("timeline", mention_file(mentions), "--format", "omop", "-o", output)[0] == 0
    with psycopg.connect(postgres_url) as database:
        database.execute(TABLE)
        with database.cursor().copy("COPY drug_exposure FROM STDIN (FORMAT csv, HEADER match)") as copy:
            copy.write(output.read_bytes())
        assert database.execute("SELECT stop_reason FROM drug_exposure ORDER BY person_id").fetchall() == [
            (reason,) for reason in sorted(REASONS)
        ]


def test_dates_ids_and_concepts(command, mention_file, story, rows_of, tmp_path):
    (athena := tmp_path / "athena").mkdir()
    (athena / "CONCEPT.csv").write_text(
        "concept_id\tvocabulary_id\tstandard_concept\tconcept_code\n5\tRxNorm\tS\t29046\n"
    )
    mentions = [
        *story("2024-01-10 start!", "2024-03-01 stop! why=access", "2024-03-01 past Lipitor", patient="12"),
        *story("2024-01-10 continue metformin", "2024-05-05 continue metformin", patient="A-1"),
    ]
    output = tmp_path / "exposure.csv"
    _, messages = command("timeline", mention_file(mentions), "--format", "omop", "--athena", athena, "-o", output)
    names = "person_id drug_concept_id drug_exposure_end_date verbatim_end_date stop_reason".split()
    assert [[row[name] for name in names] for row in rows_of(output)] == [
        ["12", "5", "2024-03-01", "2024-03-01", "access"],
        ["2000000001", "0", "2024-05-05", "", ""],
    ]
    assert {"person_id": "2000000001", "source_person_id": "A-1"} in rows_of(tmp_path / "exposure.csv.crosswalk.csv")
    assert "left out 1 episode of past use with no date" in messages
