"""Teach a trained encoder a site's own notes, without its forgetting what it knew."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from tqdm import tqdm

from medtrail.errors import MedtrailError
from medtrail.model.encoding import WordEncoder
from medtrail.model.seen import fingerprint
from medtrail.model.windows import Reach
from medtrail.names.finder import NameFinder
from medtrail.records import LabelledNote
from medtrail.training.augmentation import augment
from medtrail.training.calibration import calibrate
from medtrail.training.examples import Example, Labelling, make_examples
from medtrail.training.fitting import Schedule, answers_from, fit, predict
from medtrail.training.network import Network
from medtrail.training.packing import Batches, Pack, join, pack
from medtrail.training.passages import read_passages
from medtrail.training.storage import open_model, save_model

_OWN_WORDS = 130_000  # few labels are gone through more often, or the replayed passages would drown them
_FEWEST_PASSES = 6
_MOST_PASSES = 25
_FEWEST_REPLAYED = 100_000
_MOST_REPLAYED = 600_000
_LEARNING_RATE = 1e-4
_BATCH_WORDS = 1500


def adapt(
    base: Path,
    notes: Sequence[LabelledNote],
    held_out: Sequence[LabelledNote],
    folder: Path,
    finder: NameFinder,
    seed: int = 0,
) -> None:
    """Train the model in `base` on `notes`, calibrate it on `held_out`, and save it in `folder`, under that name."""
    model = open_model(base)
    network, encoder, rng = model.network, WordEncoder(model.tokenizer), random.Random(seed)
    examples = _examples(notes, finder, model.reach)
    if not examples:
        raise MedtrailError("none of the labelled names is known or looks like a drug: list them with --vocabulary")
    passes = max(_FEWEST_PASSES, min(_MOST_PASSES, _OWN_WORDS // _words(examples)))
    own = join([pack([augment(example, rng.choice(examples), rng) for example in examples]) for _ in range(passes)])
    replayed = _replay(
        network, encoder, finder, model.reach, min(max(len(own.words), _FEWEST_REPLAYED), _MOST_REPLAYED), rng
    )
    batches = Batches(join([own, replayed]), encoder, network.device)
    schedule = Schedule(len(batches.pack.words), _LEARNING_RATE, _BATCH_WORDS, dropout=0.0, seed=seed)
    with tqdm(total=schedule.words, desc="training", unit=" words", unit_scale=True, mininterval=2, leave=False) as bar:
        fit(network, batches, schedule, bar.update)
    if checks := _examples(held_out, finder, model.reach):
        calibrate(network, Batches(pack(checks), encoder, network.device))
    seen = model.seen | {fingerprint(labelled.note.text) for labelled in notes}
    save_model(folder, replace(model, name=f"{folder.name} {_version(network)}", seen=seen))


def _examples(notes: Iterable[LabelledNote], finder: NameFinder, reach: Reach) -> list[Example]:
    return [
        example
        for labelled in notes
        for example in make_examples(
            labelled.note.text, [Labelling(labelled.labels, 0, len(labelled.note.text))], finder, reach
        )
    ]


def _replay(
    network: Network, encoder: WordEncoder, finder: NameFinder, reach: Reach, words: int, rng: random.Random
) -> Pack:
    """Return some of the project's passages, with the answers that the network gives them before it changes."""
    passages = read_passages()
    rng.shuffle(passages)
    examples: list[Example] = []
    for passage in passages:
        new = _examples([passage], finder, reach)
        examples += [augment(example, rng.choice(new), rng) for example in new]
        if (words := words - _words(new)) <= 0:
            break
    replayed = pack(examples)
    scores, spans = predict(network, Batches(replayed, encoder, network.device))
    return replace(replayed, answers=answers_from(scores).numpy(), spans=spans.numpy())


def _words(examples: Iterable[Example]) -> int:
    return sum(len(example.window.words) for example in examples)


def _version(network: Network) -> str:
    """Name these very weights, so that rows of two trainings can be told apart."""
    return fingerprint(str(torch.flatten(network.labels.weight).tolist()))
