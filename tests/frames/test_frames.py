from datetime import date, datetime

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import medtrail
from medtrail.extraction import stream

KINDS = {
    "pandas": lambda table: table.to_pandas(),
    "pandas on Arrow": lambda table: table.to_pandas(types_mapper=pd.ArrowDtype),
    "Polars": pl.from_arrow,
    "lazy Polars": lambda table: pl.from_arrow(table).lazy(),
    "Arrow table": lambda table: table,
    "Arrow batch": lambda table: pa.record_batch([c.combine_chunks() for c in table.columns], schema=table.schema),
}
NOTE = "Takes digoxin."


def collected(frame):
    return frame.collect() if isinstance(frame, pl.LazyFrame) else frame


@pytest.fixture(params=KINDS)
def kind(request):
    return KINDS[request.param]


@pytest.fixture
def extract(kind):
    """Pass an Arrow table as each kind of frame, and return the rows."""

    def run(table, **options):
        mentions = medtrail.extract_frame(kind(table), **options)
        assert type(mentions) is type(kind(table))
        return pa.table(collected(mentions)).to_pylist()

    return run


def test_rows_equal_the_commands(extract, notes, by_command):
    rows = extract(notes)
    assert rows == by_command(notes).to_pylist()
    assert {(row["note_id"], row["patient_id"]) for row in rows} == {("007", "7"), ("008", ""), ("011", "123456789012")}


def test_chunks_are_joined(extract, chunks, by_command):
    with pytest.warns(UserWarning, match="replaced by a later version|lines are missing"):
        assert extract(chunks) == by_command(chunks).to_pylist()


def test_the_types_are_the_same_with_no_rows(kind, notes):
    full, *empty = (
        pa.table(collected(medtrail.extract_frame(kind(part)))) for part in (notes, notes[:0], notes.slice(2, 2))
    )
    assert [(len(table), table.schema) for table in empty] == [(0, full.schema)] * 2


def test_the_schema_is_that_of_the_parquet_output(notes, by_command):
    assert medtrail.extract_frame(notes).schema == by_command(notes).schema


@pytest.mark.parametrize(
    "dates",
    [
        pa.array([date(2024, 3, 1), None]),
        pa.array([1709335800_000000001, None], pa.timestamp("ns")),
        pa.array([datetime(2024, 3, 2, 3), None], pa.timestamp("us", "America/New_York")),
        pa.array(["2024-03-01", None]).dictionary_encode(),
        pa.array([20240301, None]),
    ],
    ids=["date", "nanoseconds", "zone", "category", "number"],
)
def test_dates_of_any_type(extract, dates):
    rows = extract(pa.table({"ROW_ID": [1, 2], "CHARTTIME": dates, "TEXT": [NOTE] * 2}))
    assert [(row["note_id"], row["note_date"]) for row in rows] == [("1", "2024-03-01"), ("2", "")]


def test_the_whole_column_settles_the_order_of_dates(extract):
    table = pa.table({"date": ["03/04/2024"] * 300 + ["25/04/2024"], "text": [NOTE] + [""] * 300})
    assert extract(table)[0]["note_date"] == "2024-04-03"
    assert extract(table[:1], date_order="mdy")[0]["note_date"] == "2024-03-04"
    with pytest.raises(medtrail.MedtrailError, match='give date_order="dmy"'):
        extract(table[:1])


def test_named_columns(extract):
    table = pa.table({"k": [2**62 + 1], "who": ["p"], "when": ["2024-03-01"], "words": [NOTE], "text": ["Aspirin."]})
    (row,) = extract(table, text_column="words", id_column="k", patient_column="who", date_column="when")
    assert list(row.values())[:6] == [str(2**62 + 1), "p", "2024-03-01", 6, 13, "digoxin"]


def test_a_missing_column_fails_at_the_call(kind):
    with pytest.raises(medtrail.MedtrailError, match="no text column among a, b; name it with text_column"):
        medtrail.extract_frame(kind(pa.table({"a": [1], "b": [NOTE]})))


def test_a_note_with_no_id_takes_no_other_notes(extract):
    assert [row["note_id"] for row in extract(pa.table({"text": [NOTE] * 2}))] == ["1", "2"]
    assert [row["note_id"] for row in extract(pa.table({"id": [2, None], "text": [NOTE] * 2}))] == ["2", "row:2"]


def test_an_unreadable_note_is_an_error_or_a_warning(extract):
    table = pa.table({"note_id": ["a", "b"], "text": [b"%PDF-1.4 cut short", NOTE.encode()]})
    with pytest.raises(medtrail.MedtrailError, match="row 1: could not read note 'a'"):
        extract(table)
    with pytest.warns(UserWarning, match="row 1: could not read note 'a'"):
        assert [row["note_id"] for row in extract(table, skip_unreadable=True)] == ["b"]


def test_a_note_on_which_the_model_fails_is_an_error(monkeypatch):
    extractor = medtrail.load("keywords")
    monkeypatch.setattr(extractor, "extract_note", lambda note: {}[note.text])
    with pytest.raises(medtrail.MedtrailError, match=r"note '1': medtrail failed on this note \(KeyError\)"):
        extractor.extract_frame(pa.table({"text": [NOTE]}))


def test_pandas_with_an_index_mixed_types_and_odd_names():
    frame = pd.DataFrame(
        [[NOTE, 7, 1, 2], [float("nan"), "x", 1, 2], [NOTE, "007", 1, 2]],
        columns=["text", "mrn", 0, 0],
        index=pd.Index([10, 11, 2**60 + 1], name="note_id"),
    )
    before = frame.copy()
    mentions = medtrail.extract_frame(frame)
    assert list(zip(mentions.note_id, mentions.patient_id, strict=True)) == [("10", "7"), (str(2**60 + 1), "007")]
    assert frame.equals(before)


@pytest.mark.parametrize("dtype", ["Int64", "int64[pyarrow]", "category"])
def test_long_pandas_ids_beside_gaps_stay_whole(dtype):
    patients = pd.Series([2**60 + 1, None], dtype="Int64").astype(dtype)
    mentions = medtrail.extract_frame(pd.DataFrame({"patient_id": patients, "text": NOTE}))
    assert list(mentions.patient_id) == [str(2**60 + 1), ""]


def test_an_id_that_pandas_has_rounded_is_warned_of():
    with pytest.warns(UserWarning, match="row 1: an id is a float too long"):
        medtrail.extract_frame(pd.DataFrame({"patient_id": [2**60 + 1, None], "text": NOTE}))


def test_a_lazy_frame_is_read_only_when_collected():
    mentions = medtrail.extract_frame(pl.LazyFrame({"text": [["not", "text"]]}))
    assert mentions.collect_schema()["start"] == pl.Int64
    with pytest.raises(medtrail.MedtrailError, match="holds a list"):
        mentions.collect()


def test_a_query_on_a_lazy_frame_applies_to_the_mentions(notes):
    mentions = medtrail.extract_frame(pl.from_arrow(notes).lazy())
    assert mentions.filter(pl.col("text") == "aspirin").select("note_id").collect().rows() == [("008",)]
    assert mentions.slice(2, 1).collect(engine="streaming")["drug"].to_list() == ["aspirin"]


def test_a_model_and_a_vocabulary_on_two_workers(vocabulary, monkeypatch):
    monkeypatch.setattr(stream, "ALONE_SECONDS", 0)
    frame = pd.DataFrame({"text": ["Zorblax was stopped."] * 2500})
    mentions = medtrail.extract_frame(frame, model="keywords", vocabulary=vocabulary, workers=2)
    assert list(mentions.note_id) == [str(number) for number in range(1, 2501)]
    assert set(zip(mentions.drug, mentions.model, strict=True)) == {("furosemide", medtrail.load("keywords").name)}


@pytest.mark.parametrize("notes", [[NOTE], NOTE, pd.Series([NOTE])], ids=["list", "text", "series"])
def test_what_is_no_frame_is_refused(notes):
    with pytest.raises(medtrail.MedtrailError, match="must be a pandas, Polars or Spark data frame"):
        medtrail.extract_frame(notes)
