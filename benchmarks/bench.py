"""Run timed.py on pinned cores, and print Markdown tables."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from note_sets import NoteSets

ONE_NOTE = "Lisinopril was stopped for cough."
CORES = sorted(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Timing:
    """One tool on one set of notes. `seconds` leaves out the start-up, and `mentions` is None if time ran out."""

    notes: int
    start_up: float
    seconds: float
    mentions: int | None
    peak: float

    @property
    def rate(self) -> float:
        return self.notes / self.seconds


class Bench:
    """The notes, the model and the sizes that all the parts share."""

    def __init__(self, sets: NoteSets, folder: Path, model: str, scale: float, medspacy_python: str | None) -> None:
        self.sets, self.model, self.medspacy_python = sets, model, medspacy_python
        self.medspacy: Timing | None = None  # on the notes as they are, once it has been timed
        self._scale = scale
        self._paths = (folder / f"{number}.jsonl" for number in count())
        self._job = {"model": model, "one_note": self._saved([ONE_NOTE]), "warm_up": self._saved(sets.warm_up)}

    def sized(self, number: int) -> int:
        """Return a size of the full run at this run's scale."""
        return max(1, round(number * self._scale))

    def time(self, tool: str, *sets: list[str], cores: int = 1, **settings: object) -> list[Timing]:
        """Time a tool on each set in turn, in one fresh process."""
        python = self.medspacy_python if tool == "medspaCy" else sys.executable
        job = self._job | settings | {"tool": tool, "sets": list(map(self._saved, sets))}
        output = run_pinned([python, str(Path(__file__).with_name("timed.py"))], cores, json.dumps(job))
        results = json.loads(output.splitlines()[-1])
        return [Timing(len(notes), **result) for notes, result in zip(sets, results, strict=True)]

    def _saved(self, texts: list[str]) -> str:
        with (path := next(self._paths)).open("w", encoding="ascii") as file:
            for number, text in enumerate(texts):
                note = {"note_id": f"n{number}", "patient_id": f"p{number // 5}", "note_date": "2024-03-15"}
                file.write(json.dumps(note | {"text": text}) + "\n")
        return str(path)


def run_pinned(arguments: Sequence[str], cores: int = 1, given: str = "") -> str:
    """Run a program, and all that it starts, on so many cores. Return its output."""
    os.sched_setaffinity(0, CORES[-cores:])  # children inherit it
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # or each start would compile every library again
    done = subprocess.run(arguments, input=given, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(arguments)} failed:\n{done.stderr}")
    return done.stdout


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table whose first column is text, and whose others are figures."""
    lines = [header, ["---", *["---:"] * (len(header) - 1)], *rows]
    print(f"#### {title}\n", *("| " + " | ".join(map(_cell, line)) + " |" for line in lines), "", sep="\n", flush=True)


def figure(number: float) -> str:
    """Spell a number with three significant digits, or whole if it has more."""
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:#.3g}".rstrip(".")


def _cell(value: object) -> str:
    return figure(value) if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else str(value)
