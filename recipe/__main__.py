"""Build the shipped model: python -m recipe CORPUS

CORPUS holds train.jsonl and unlabelled.jsonl. Training uses a GPU if PyTorch finds one.
"""

import argparse
from pathlib import Path

import torch

from medtrail.model.folder import SHIPPED
from medtrail.training.packing import pack
from medtrail.training.storage import TrainedEncoder, save_model
from recipe.corpus import fingerprints, load_notes
from recipe.everyday_words import write_everyday_words
from recipe.material import REACH, make_all_examples, weighted
from recipe.pretrained import BASE
from recipe.stages import Stages

NAME = "medtrail-encoder 1.0"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m recipe", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED, help="default: the package's own model")
    parser.add_argument("--base", default=BASE, help="a BERT or RoBERTa model on huggingface.co, or its folder")
    parser.add_argument("--scale", type=float, default=1.0, help="the share of the work to do")
    parser.add_argument("--everyday-words", action="store_true", help="only rewrite the name finder's word list")
    options = parser.parse_args()
    notes = load_notes(options.corpus)
    stages = Stages(options.base, torch.device("cuda" if torch.cuda.is_available() else "cpu"), options.scale)
    if options.everyday_words:
        write_everyday_words(notes, stages.encoder.tokenizer.get_vocab())
        return
    trained = [note for note in notes if not note.held_out and not note.is_drill]
    # Written passages are easier than real notes, so they would leave the model too sure of itself.
    held_out = [note for note in notes if note.held_out and note.source != "written"]
    network = stages.run(
        weighted(trained, make_all_examples(trained)),
        [example for examples in make_all_examples([note for note in notes if note.is_drill]) for example in examples],
        [note.text for note in trained],
        pack([example for examples in make_all_examples(held_out) for example in examples]),
    )
    save_model(options.output, TrainedEncoder(NAME, network, stages.encoder.tokenizer, REACH, fingerprints(notes)))


if __name__ == "__main__":
    main()
