"""Measure what `medtrail train` gains on a source that a base model never saw.

python -m recipe.levers CORPUS --only no-e3c --keep DIR
python -m recipe.adaptation_curve CORPUS DIR/no-e3c e3c
"""

import argparse
import random
import tempfile
import time
from itertools import accumulate
from pathlib import Path

import medtrail
from medtrail.evaluation.comparison import as_text, compare
from medtrail.evaluation.summary import measure
from medtrail.reading.labelled import read_labelled
from medtrail.records import LabelledNote, Note
from medtrail.training.adaptation import adapt
from recipe.corpus import load_notes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("base", type=Path, help="the folder of a model trained without the source")
    parser.add_argument("source")
    parser.add_argument("--mentions", type=int, nargs="+", default=[100, 300, 1000])
    options = parser.parse_args()
    notes = [
        LabelledNote(Note(note.text), tuple(note.whole.labels))
        for note in load_notes(options.corpus)
        if note.source == options.source and note.whole
    ]
    random.Random(0).shuffle(notes)
    totals = list(accumulate(len(note.labels) for note in notes))
    dev = read_labelled([options.corpus / "dev.jsonl"])
    tests = {options.source: [note for note in dev if note.note.note_id.startswith(options.source)], "all": dev}
    base = medtrail.load(options.base)
    for mentions in options.mentions:
        chosen = [note for note, total in zip(notes, totals, strict=True) if total <= mentions]
        with tempfile.TemporaryDirectory() as folder:
            started = time.process_time()
            adapt(options.base, chosen, [], Path(folder), base.finder)
            print(f"\n{mentions} mentions, {time.process_time() - started:.0f} s of CPU")
            adapted = medtrail.load(folder)
        for name, test in tests.items():
            print(f"dev notes: {name}\n{as_text(compare(measure(base, test), measure(adapted, test)), 'base')}")


if __name__ == "__main__":
    main()
