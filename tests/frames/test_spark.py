"""On real Spark, with two executor processes that do not share the driver's working folder."""

import os
import shutil
import sys
from pathlib import Path

import pyarrow as pa
import pyspark
import pytest
from pyspark.errors import PythonException
from pyspark.sql import SparkSession

import medtrail
from medtrail.model.folder import SHIPPED, read_folder, write_folder

pytestmark = pytest.mark.filterwarnings("ignore:PySpark does not yet fully support pandas")
NOTE = "Takes digoxin."


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    if shutil.which("java") is None and "JAVA_HOME" not in os.environ:
        pytest.skip("needs Java 17: apt-get install openjdk-17-jre-headless")
    folder, installed = tmp_path_factory.mktemp("spark"), Path(pyspark.__file__).parent
    for name in ("bin", "jars", "python"):  # executors work in SPARK_HOME
        (folder / name).symlink_to(installed / name)
    (folder / "RELEASE").touch()
    quick_start = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.extraJavaOptions": quick_start,
        "spark.executor.extraJavaOptions": quick_start,
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.task.maxFailures": "1",
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        "spark.sql.session.timeZone": "America/New_York",
        "spark.sql.shuffle.partitions": "3",
        "spark.sql.adaptive.enabled": "false",  # it would gather these few rows in one partition
        "spark.sql.execution.arrow.maxRecordsPerBatch": "2",
    }
    environment = {
        "SPARK_HOME": str(folder),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
        "SPARK_SCALA_VERSION": "2.13",
        "PYSPARK_PYTHON": sys.executable,
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, value in environment.items():
            patch.setenv(name, value)
        with SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate() as session:
            yield session


def rows_of(mentions):
    table = mentions if isinstance(mentions, pa.Table) else mentions.toArrow()
    return sorted(table.to_pylist(), key=lambda row: (row["note_id"], row["start"]))


def test_rows_and_types_equal_the_commands(spark, notes, by_command):
    frame, expected = spark.createDataFrame(notes), by_command(notes)
    mentions = medtrail.extract_frame(frame.repartition(7)).toArrow()
    assert (mentions.schema, rows_of(mentions)) == (expected.schema, rows_of(expected))
    nothing = medtrail.extract_frame(frame.limit(0)).toArrow()
    assert (nothing.schema, len(nothing)) == (expected.schema, 0)


def test_chunks_in_different_partitions_are_joined(spark, chunks, by_command):
    frame = spark.createDataFrame(chunks).repartition(4)
    assert rows_of(medtrail.extract_frame(frame)) == rows_of(by_command(chunks))


def test_notes_with_no_id_get_different_ones(spark):
    frame = spark.range(6, numPartitions=3).selectExpr(f"'{NOTE}' AS text")
    assert len({row.note_id for row in medtrail.extract_frame(frame).coalesce(1).collect()}) == 6


def test_odd_column_names_and_a_timestamp_in_the_sessions_zone(spark):
    frame = spark.sql(f"SELECT '{NOTE}' AS `n.text`, 7.0 AS id, TIMESTAMP '2024-03-01 23:30' AS `Note Date`, 1 AS id")
    (row,) = medtrail.extract_frame(frame, text_column="n.text").collect()
    assert (row.note_id, row.note_date, row.drug) == ("7", "2024-03-01", "digoxin")


def test_the_users_model_and_vocabulary_reach_executors(spark, tmp_path, vocabulary):
    manifest, contents = read_folder(SHIPPED)
    write_folder(tmp_path / "model", manifest | {"name": "our own"}, contents)
    frame = spark.sql("SELECT 'Zorblax was stopped.' AS text")
    mentions = medtrail.extract_frame(frame, model=tmp_path / "model", vocabulary=vocabulary)
    shutil.rmtree(tmp_path)
    assert [(row.drug, row.model) for row in mentions.collect()] == [("furosemide", "our own")]


def test_a_python_worker_loads_the_model_once(spark):
    def loads(_):
        from medtrail.extraction.spark import _unpack

        counts = _unpack.cache_info()
        yield pa.record_batch({"hits": [counts.hits], "loads": [counts.misses]})
        list(_)  # Spark keeps only a worker that has read all its input

    frame = spark.range(8, numPartitions=8).selectExpr(f"'{NOTE}' AS text")
    counters = spark.range(8, numPartitions=8).mapInArrow(loads, "hits bigint, loads bigint")
    before = max(row.loads for row in counters.collect())
    assert medtrail.extract_frame(frame, model="keywords").count() == 8
    after = counters.collect()
    assert max(row.loads for row in after) <= before + 1
    assert max(row.hits for row in after) >= 3


def test_the_order_of_day_and_month_is_never_guessed(spark):
    frame = spark.sql(f"SELECT '{NOTE}' AS text, '03/04/2024' AS note_date")
    assert medtrail.extract_frame(frame, date_order="dmy").first().note_date == "2024-04-03"
    with pytest.raises(PythonException, match='in note_date must be given: give date_order="mdy"'):
        medtrail.extract_frame(frame).collect()


def test_an_unreadable_note_fails_the_action_and_a_missing_column_the_call(spark):
    frame = spark.sql("SELECT 'a' AS note_id, CAST('%PDF-1.4 cut short' AS BINARY) AS text")
    mentions = medtrail.extract_frame(frame)
    with pytest.raises(PythonException, match="could not read note 'a'"):
        mentions.collect()
    with pytest.raises(medtrail.MedtrailError, match="no words column"):
        medtrail.extract_frame(frame, text_column="words")
