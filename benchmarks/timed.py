"""Time one tool on some files of notes, in a process of its own. speed.py starts it, and reads its line of JSON.

It imports only the tool that it times, since medspaCy has its own environment. A tool is a function that loads it,
and returns a function from a file of notes to the number of mentions found.
"""

import json
import os
import re
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path


def texts_of(path):
    return [json.loads(line)["text"] for line in Path(path).read_text("ascii").splitlines()]


def medspacy_pipeline(job):
    import medspacy
    from loguru import logger
    from medspacy.ner import TargetRule

    logger.remove()  # its sentence splitter logs every token
    pipeline = medspacy.load()
    pipeline.get_pipe("medspacy_target_matcher").add([TargetRule(name, "DRUG") for name in job["names"]])
    return lambda path: sum(len(document.ents) for document in pipeline.pipe(texts_of(path)))


def python_call(job):
    import medtrail

    extractor = medtrail.load(job["model"])
    if not job.get("cache", True):
        extractor.model.remembered = extractor.model.remembered.__wrapped__
    return lambda path: sum(len(extractor.extract(text)) for text in texts_of(path))


def frame_call(job):
    import pandas as pd

    import medtrail

    extractor = medtrail.load(job["model"])
    return lambda path: len(extractor.extract_frame(pd.read_json(path, lines=True)))


def command(job):
    def run(path):
        arguments = ["extract", path, "-o", f"{path}.parquet", "--model", job["model"]]
        done = subprocess.run([sys.executable, "-m", "medtrail", *arguments], capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(done.stderr)
        return int(re.search(r"wrote ([\d,]+)", done.stderr)[1].replace(",", ""))

    return run


def spark(job):
    from pyspark.sql import SparkSession

    import medtrail

    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    settings = {"spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1"}
    session = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
    extractor = medtrail.load(job["model"])

    def run(path):
        notes = session.read.json(path, schema="note_id string, patient_id string, note_date string, text string")
        extractor.extract_frame(notes).write.parquet(f"{path}.spark", mode="overwrite")
        return session.read.parquet(f"{path}.spark").count()

    return run


TOOLS = {"medspaCy": medspacy_pipeline, "Python": python_call, "frame": frame_call, "command": command, "Spark": spark}


def timed(run, path, limit=0):
    """Return the seconds and the mentions, which are None if the run was stopped at its limit."""
    started = time.perf_counter()
    signal.alarm(limit)
    try:
        mentions = run(path)
    except TimeoutError:
        mentions = None
    signal.alarm(0)
    return time.perf_counter() - started, mentions


def time_is_up(*_):
    raise TimeoutError


def main(job):
    signal.signal(signal.SIGALRM, time_is_up)
    started = time.perf_counter()
    run = TOOLS[job["tool"]](job)
    run(job["one_note"])
    start_up = time.perf_counter() - started
    run(job["warm_up"])
    results = []
    for path in job["sets"]:
        seconds, mentions = timed(run, path, job.get("limit", 0))
        # Each command and each Spark job has a cost that does not grow with its notes.
        fixed = min(timed(run, job["one_note"])[0] for _ in range(2))
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024  # of the command's largest process
        results.append({"start_up": start_up, "seconds": seconds - fixed, "mentions": mentions, "peak": peak})
    print(json.dumps(results))


if __name__ == "__main__":
    main(json.load(sys.stdin))
