"""Time the readers of notes, and show that their memory does not grow: python benchmarks/reading.py [NOTES]"""

import csv
import json
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from medtrail.reading.notes import ReadOptions, read_notes

SENTENCE = 'She felt "dizzy", so lisinopril 10 mg was stopped.\n'
HALF = SENTENCE * 10  # of a note of about 1,000 characters
INPUTS = ("notes.csv", "notes.jsonl", "notes.parquet", "chunks.csv")


def write_csv(path: Path, header, rows) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows(rows)


def write_inputs(folder: Path, count: int) -> None:
    import pyarrow.json
    import pyarrow.parquet

    def facts():
        return ((f"n{n}", f"p{n // 7}", f"2024-{n % 12 + 1:02}-{n % 28 + 1:02}") for n in range(count))

    names = ("note_id", "patient_id", "note_date", "text")
    write_csv(folder / "notes.csv", names, ((*row, HALF * 2) for row in facts()))
    with (folder / "notes.jsonl").open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(dict(zip(names, (*row, HALF * 2), strict=True))) + "\n" for row in facts())
    pyarrow.parquet.write_table(pyarrow.json.read_json(folder / "notes.jsonl"), folder / "notes.parquet")
    write_csv(folder / "info.csv", ("NOTE_ID", "PAT_ID", "DATE_OF_SERVIC_DTTM"), facts())
    scattered = (n * 1_000_003 % (2 * count) for n in range(2 * count))  # a prime step visits each chunk once
    chunks = ((f"n{n // 2}", 66000, n % 2 + 1, HALF) for n in scattered)
    write_csv(folder / "chunks.csv", ("NOTE_ID", "CONTACT_DATE_REAL", "LINE", "NOTE_TEXT"), chunks)


def measure(path: Path) -> str:
    options = ReadOptions(metadata=path.with_name("info.csv") if path.stem == "chunks" else None)
    start = time.process_time()
    count = sum(1 for _ in read_notes(path, options))
    speed = count / (time.process_time() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{path.name:14} {count:>10,} notes {speed:>8,.0f} a CPU second {peak:>5.0f} MB at the peak"


def main(count: int) -> None:
    with TemporaryDirectory() as folder, ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh_process:
        for size in (count // 10, count):
            fresh_process.submit(write_inputs, Path(folder), size).result()
            for name in INPUTS:
                print(fresh_process.submit(measure, Path(folder, name)).result(), flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500_000)
