"""Time `medtrail timeline` on made-up mentions: python benchmarks/timeline.py FOLDER [--mentions N] [--scattered]

The mentions are written to FOLDER in a random order, and are kept there for the next run.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

import duckdb

from medtrail.names.lexicon import built_in_terms

_PER_PATIENT = 50
_DRUGS = 200
_COPY_OPTIONS = {"parquet": "FORMAT parquet", "csv": "FORMAT csv", "jsonl": "FORMAT json"}
# Each patient has ten notes of five mentions. Of the events, 65% are continued use, 15% starts and 15% stops.
_MENTIONS = """
WITH drawn AS (
    SELECT n, n // $per_patient AS patient, n // 5 AS note,
        DATE '2018-01-01' + (hash(n // 5, 'day') % 2000)::INTEGER AS day,
        (hash(n // $per_patient, hash(n, 'drug') % $drugs_each) % len($drugs))::INTEGER + 1 AS pick,
        ['start', 'start', 'restart', 'stop', 'stop', 'past', 'hold'][(hash(n, 'event') % 20)::INTEGER + 1] AS change,
        if(hash(n, 'dated') % 4 = 0, (hash(n, 'weeks') % 8)::INTEGER + 1, NULL) AS weeks
    FROM (SELECT range * 7919 % $count AS n FROM range($count))
), named AS (
    SELECT *, $drugs[pick] AS drug, coalesce(change, 'continue') AS event, event IN ('stop', 'past', 'hold') AS ends
    FROM drawn
)
SELECT 'N' || note AS note_id, 'P' || patient AS patient_id, day::VARCHAR AS note_date,
    n % 5 * 100 AS start, n % 5 * 100 + length(drug) AS "end", drug AS text, 'drug' AS kind, drug,
    $rxcuis[pick] AS rxcui, $classes[pick] AS drug_class, event,
    CASE WHEN ends THEN 'discontinued' WHEN change IS NULL THEN 'continuing' ELSE 'started' END AS status,
    false AS planned, 0.9 AS confidence, if(ends, 'adverse_event', '') AS reason,
    if(ends, 'Adverse_Event', '') AS reason_category, if(ends, 'nausea', '') AS reason_text, '' AS switched_to,
    '10 mg' AS dose, if(change IS NULL OR weeks IS NULL, '', (day - 7 * weeks)::VARCHAR) AS event_date, '' AS section,
    concat('Seen at visit ', note, ', where we noted the ', event, ' of ', drug, ' 10 mg',
        if(change IS NULL, '', ' ' || weeks || ' weeks ago'), if(ends, ' because of nausea.', '.')) AS sentence,
    'benchmark' AS model
FROM named
"""


def write_mentions(path: Path, count: int, drugs_each: int) -> None:
    """Write a table such as `medtrail extract` writes."""
    concepts = list(dict.fromkeys(term.concept for term in built_in_terms() if term.concept.rxcui))[:_DRUGS]
    values = {
        "count": count,
        "per_patient": _PER_PATIENT,
        "drugs_each": drugs_each,
        "drugs": [concept.drug for concept in concepts],
        "rxcuis": [concept.rxcui for concept in concepts],
        "classes": [concept.drug_class for concept in concepts],
    }
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
        database.execute(
            f"COPY ({_MENTIONS}) TO $path ({_COPY_OPTIONS[path.suffix[1:]]})", values | {"path": str(path)}
        )


def measure(command: list[str | Path]) -> tuple[float, float, float]:
    """Return the seconds, the seconds of CPU, and the peak gigabytes of a command with all of its workers."""
    started, kilobytes = time.perf_counter(), 0
    process = subprocess.Popen(command, start_new_session=True)
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        sizes = subprocess.run(["ps", "-o", "rss=", "-s", str(process.pid)], capture_output=True).stdout
        kilobytes = max(kilobytes, sum(map(int, sizes.split())))
        time.sleep(0.5)
    _, status, usage = ended
    if status:
        sys.exit("medtrail timeline failed")
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, kilobytes * 1024 / 1e9


def main() -> None:
    """Print the wall time, CPU time and peak memory of one run."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--mentions", type=int, default=10_000_000)
    parser.add_argument("--format", choices=_COPY_OPTIONS, default="parquet")
    parser.add_argument("--scattered", action="store_true", help="nearly every mention is an episode of its own")
    options = parser.parse_args()
    drugs_each = 10_000 if options.scattered else 6
    mentions = options.folder / f"mentions-{options.mentions}-{drugs_each}.{options.format}"
    if not mentions.exists():
        write_mentions(mentions, options.mentions, drugs_each)
    command = [sys.executable, "-m", "medtrail", "timeline", mentions, "-o", options.folder / f"out.{options.format}"]
    wall, cpu, memory = measure(command)
    print(f"{options.mentions:,} mentions: {wall:.0f} s, {cpu:.0f} s of CPU, {memory:.2f} GB at most")


if __name__ == "__main__":
    main()
