"""Time medtrail, beside medspaCy, and print Markdown tables. It needs Linux and an idle machine; see docs/scale.md."""

import argparse
import platform
import re
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

from bench import CORES, ONE_NOTE, Bench, figure, print_table, run_pinned
from note_sets import NoteSets, word_count

import medtrail
from medtrail.names.lexicon import built_in_terms
from medtrail.reading.notes import read_notes
from medtrail.training.passages import read_passages

AS_THEY_ARE = 1_500  # notes
MEDSPACY_LIMIT = 120  # seconds for a set
WAREHOUSE = 100_000_000  # notes


def beside_medspacy(bench: Bench) -> None:
    if not bench.medspacy_python:
        return print("medspaCy was not timed: give --medspacy-python.\n")
    sets = {
        "as they are": bench.sets.notes[: bench.sized(AS_THEY_ARE)],
        "about 50 words": bench.sets.short(bench.sized(1_000)),
        "5,000 words": bench.sets.long(bench.sized(10), 5_000),
        "50,000 words": bench.sets.long(1, bench.sized(50_000)),
        "drug-dense": bench.sets.drug_dense(bench.sized(200)),
    }
    sets = {name: notes for name, notes in sets.items() if notes}
    names = sorted({term.name.lower() for term in built_in_terms()})
    timings = bench.time("medspaCy", *sets.values(), names=names, limit=MEDSPACY_LIMIT)
    bench.medspacy = timings[0] if timings[0].mentions is not None else None
    rows = []
    for (name, notes), theirs in zip(sets.items(), timings, strict=True):
        (ours,) = bench.time("Python", notes)  # a process for each, as the sets share text that the cache would know
        under, over = ("", "") if theirs.mentions is not None else ("under ", "over ")
        sizes = [len(notes), round(mean(map(word_count, notes))), ours.mentions / len(notes)]
        rows.append([name, *sizes, under + figure(theirs.rate), ours.rate, over + figure(ours.rate / theirs.rate)])
    header = ["notes", "number", "words a note", "mentions a note", "medspaCy, notes/s", "medtrail, notes/s", "times"]
    return print_table(f"Beside medspaCy with {len(names):,} target rules, on one core", header, rows)


def interfaces(bench: Bench) -> None:
    notes = bench.sets.notes[: bench.sized(AS_THEY_ARE)]
    needs = {"Python": "medtrail", "frame": "pandas", "command": "medtrail", "Spark": "pyspark"}
    timings = {tool: bench.time(tool, notes)[0] for tool, module in needs.items() if find_spec(module)}
    if missing := [f"{tool} needs {module}" for tool, module in needs.items() if tool not in timings]:
        print(f"Not timed: {', '.join(missing)}.\n")
    if theirs := bench.medspacy:
        timings["medspaCy"] = theirs
    print_table(
        f"Each interface, on {len(notes):,} notes as they are and one core",
        ["interface", "start-up, s", "notes/s", "times medspaCy", "mentions"],
        [
            [tool, timing.start_up, timing.rate, timing.rate / theirs.rate if theirs else "", timing.mentions]
            for tool, timing in timings.items()
        ],
    )
    hours = {
        tool: WAREHOUSE / timings[tool].rate / 3600 for tool in ("command", "Spark", "medspaCy") if tool in timings
    }
    print_table(
        f"{WAREHOUSE:,} notes of {mean(map(word_count, notes)):,.0f} words, worked out from those rates",
        ["by", "core-hours", "hours on 16 cores", "hours on 256 cores"],
        [[tool, total, total / 16, total / 256] for tool, total in hours.items()],
    )


def two_cores(bench: Bench) -> None:
    if len(CORES) < 2:
        return print("Two cores were not timed: there is only one.\n")
    notes = bench.sets.notes[: bench.sized(8_000)]
    rows = []
    for cores in (1, 2):
        # The difference between two runs leaves out the second process's start-up too.
        part, whole = bench.time("command", notes[: len(notes) // 4], notes, cores=cores)
        rows.append([cores, whole.rate, (whole.notes - part.notes) / (whole.seconds - part.seconds)])
    return print_table(
        f"The command on {len(notes):,} notes as they are",
        ["cores", "notes/s, whole run", "notes/s, last three quarters", "times one core, last three quarters"],
        [[*row, row[-1] / rows[0][-1]] for row in rows],
    )


def start_up(bench: Bench) -> None:
    def seconds(*arguments: str) -> float:
        started = time.perf_counter()
        run_pinned([sys.executable, "-m", "medtrail", *arguments])
        return time.perf_counter() - started

    commands = {
        "`medtrail extract --text ...`": ["extract", "--text", ONE_NOTE, "--model", bench.model],
        "`medtrail --help`": ["--help"],
        "`medtrail extract --help`": ["extract", "--help"],
    }
    rows = [[name, median(seconds(*arguments) for _ in range(7))] for name, arguments in commands.items()]
    print_table("From launch to exit, on one core", ["command", "seconds, median of 7"], rows)


def memory(bench: Bench) -> None:
    sets = [bench.sets.shuffled(bench.sized(count)) for count in (10_000, 100_000)]
    rows = [[len(notes), bench.time("command", notes, cores=2)[0].peak] for notes in sets]
    print_table("The command's largest process, on notes of about 50 words", ["notes", "peak memory, MB"], rows)


def length(bench: Bench) -> None:
    rows = []
    for name, unbroken in (("ordinary text", False), ("no line break or full stop", True)):
        sizes = [bench.sized(size) for size in (1_000_000, 10_000_000)]
        timings = bench.time("command", *([bench.sets.huge(size, unbroken=unbroken)] for size in sizes))
        for size, timing in zip(sizes, timings, strict=True):
            rows.append([name, size, timing.seconds, timing.seconds / size * 1e6, timing.peak])
    header = ["note", "characters", "seconds", "seconds a million", "peak memory, MB"]
    print_table("The command on one long note", header, rows)


def window_cache(bench: Bench) -> None:
    count = bench.sized(AS_THEY_ARE)
    rows = []
    for name, notes in (
        ("as they are", bench.sets.notes[:count]),
        ("copied forward", bench.sets.copied_forward(count)),
    ):
        without, cached = (bench.time("Python", notes, cache=cache)[0].rate for cache in (False, True))
        rows.append([name, without, cached, cached / without])
    print_table("The window cache, on one core", ["notes", "without, notes/s", "with, notes/s", "times"], rows)


PARTS = {
    "medspacy": beside_medspacy,
    "interfaces": interfaces,
    "cores": two_cores,
    "start-up": start_up,
    "memory": memory,
    "length": length,
    "cache": window_cache,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notes", nargs="?", help="any input of medtrail extract (default: the package's own passages)")
    parser.add_argument("--medspacy-python", metavar="PATH", help="the Python of an environment with medspaCy")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--scale", type=float, default=1.0, help="such as 0.1, for a tenth of the notes")
    parser.add_argument("--model", default="default", metavar="DIR")
    options = parser.parse_args()
    try:
        notes = read_notes(options.notes) if options.notes else (passage.note for passage in read_passages())
        sets, model = NoteSets(note.text for note in notes), medtrail.load(options.model).name
    except medtrail.MedtrailError as error:
        parser.error(str(error))
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text("utf-8"))
    machine = processor[1] if processor else platform.machine()
    print(f"medtrail {medtrail.__version__}, {model}, Python {platform.python_version()}, {machine}\n")
    with TemporaryDirectory(prefix="medtrail-speed-") as folder:
        bench = Bench(sets, Path(folder), options.model, options.scale, options.medspacy_python)
        for name, part in PARTS.items():
            if name in options.only:
                part(bench)


if __name__ == "__main__":
    main()
