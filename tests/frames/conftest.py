import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from medtrail.cli.main import main


@pytest.fixture
def notes():
    """Ids that a float would spoil, gaps in every column, and a note with no mention."""
    return pa.table(
        {
            "note_id": ["007", "008", "009", "010", "011"],
            "patient_id": [7, None, 9, 9, 123456789012],
            "note_date": ["2024-03-15", None, "2024-01-02", "2024-01-03", "2024-01-04 23:30:00"],
            "text": [
                "Lisinopril was stopped two weeks ago for cough.",
                "😀 Continue metformin 500 mg and aspirin.",
                None,
                "No complaints.",
                "<html><body><p>Start warfarin.</p></body></html>",
            ],
        }
    )


@pytest.fixture
def chunks():
    """Clarity's rows: out of order, and with a version that was replaced."""
    return pa.table(
        {
            "NOTE_ID": ["1", "2", "1", "2", "1", "2"],
            "CONTACT_DATE_REAL": [66000.01, 66000.0, 66000.0, 66000.0, 66000.01, 66000.0],
            "LINE": [2, 10, 1, 9, 1, 8],
            "NOTE_TEXT": ["stopped for cough.", "daily.", "Takes digoxin.", "aspirin", "Lisinopril was", "Takes"],
        }
    )


@pytest.fixture
def by_command(tmp_path):
    """Return what `medtrail extract` writes as Parquet for an Arrow table of notes."""

    def extract(table, *options):
        pq.write_table(table, tmp_path / "notes.parquet")
        arguments = ["extract", tmp_path / "notes.parquet", "-o", tmp_path / "mentions.parquet", *options]
        assert main(list(map(str, arguments))) == 0
        mentions = pq.read_table(tmp_path / "mentions.parquet")
        assert len(mentions)
        return mentions

    return extract


@pytest.fixture
def vocabulary(tmp_path):
    path = tmp_path / "names.csv"
    path.write_text("name,drug\nZorblax,furosemide\n")
    return path
