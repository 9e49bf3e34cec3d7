"""Measure what each part of the training brings, by training a quick model without it.

python -m recipe.levers CORPUS [--only NAME...] [--keep DIR]
"""

import argparse
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from medtrail.model.features import FEATURES
from medtrail.training.fitting import Schedule, fit, predict
from medtrail.training.packing import Batches, Pack, pack
from medtrail.training.storage import TrainedEncoder, save_model
from recipe.corpus import TrainingNote, load_notes, read_rows, whole_note
from recipe.material import REACH, labelled_pack, make_all_examples, weighted
from recipe.measuring import TestSet
from recipe.pretrained import BASE, load_encoder, load_pretrained

_LAYERS = 3
_SCHEDULE = Schedule(400_000, 2e-4, 800, dropout=0.0, new_parts_speed=8)


@dataclass(frozen=True, slots=True)
class Variant:
    """Which notes a model learns from, and what is kept from it."""

    keeps: Callable[[TrainingNote], bool] = lambda note: True
    hidden_features: tuple[str, ...] = ()
    augmented: bool = True
    base: str = BASE


VARIANTS = {
    "all": Variant(),
    "no-e3c": Variant(lambda note: note.source != "e3c"),
    "no-mts": Variant(lambda note: note.source != "mts"),
    "no-passages": Variant(lambda note: note.source != "written"),
    "no-hybrid": Variant(hidden_features=("cue", "section", "group", "shorthand")),
    "no-note-context": Variant(hidden_features=("earlier", "later", "repeat", "left")),
    "no-augmentation": Variant(augmented=False),
    "a-tenth": Variant(lambda note: zlib.crc32(note.text.encode()) % 10 == 0),
    "minilm": Variant(base="sentence-transformers/all-MiniLM-L12-v2"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", nargs="+", choices=VARIANTS, default=list(VARIANTS))
    parser.add_argument("--keep", type=Path, help="save each model in this folder")
    options = parser.parse_args()
    notes = [note for note in load_notes(options.corpus) if not note.held_out and not note.is_drill]
    examples = make_all_examples(notes)
    dev = [whole_note(row) for row in read_rows(options.corpus / "dev.jsonl")]
    tests = {"dev": TestSet(dev, REACH)}
    for source in sorted({note.source for note in dev}):
        tests[source] = TestSet([note for note in dev if note.source == source], REACH)
    for name in options.only:
        variant = VARIANTS[name]
        drawn = weighted(notes, [found * variant.keeps(note) for note, found in zip(notes, examples, strict=True)])
        labelled = [example for example in drawn if example.answers.any()]
        material = labelled_pack(labelled, 2 * _SCHEDULE.words) if variant.augmented else pack(labelled)
        network, encoder = load_pretrained(variant.base, torch.device("cpu"), _LAYERS), load_encoder(variant.base)
        fit(network, Batches(_hidden(material, variant), encoder, network.device), _SCHEDULE)
        for part, test in tests.items():
            scores, _ = predict(network, Batches(_hidden(test.pack, variant), encoder, network.device))
            print(f"{name:<16}{part:<5}{test.describe(scores)}", flush=True)
        if options.keep:
            save_model(options.keep / name, TrainedEncoder(name, network, encoder.tokenizer, REACH))


def _hidden(examples: Pack, variant: Variant) -> Pack:
    shown = np.packbits([not name.startswith(variant.hidden_features) for name in FEATURES])
    return replace(examples, features=examples.features & shown)


if __name__ == "__main__":
    main()
