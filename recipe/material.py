"""Turn the training notes into packs, on all cores."""

import gc
import multiprocessing
import random
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from medtrail.model.decision import REASON
from medtrail.model.windows import Reach
from medtrail.names.finder import NameFinder
from medtrail.training.augmentation import augment
from medtrail.training.examples import UNKNOWN_SPAN, Example, make_examples
from medtrail.training.packing import Pack, join, pack
from recipe.corpus import TrainingNote
from recipe.recombination import Recombiner

REACH = Reach(before=12, after=20, sentence=32)
_JOB_WORDS = 250_000
_PUBLIC_WEIGHT = 2  # a window of a real note is drawn twice as often as a written one

T = TypeVar("T")
_job: Callable[[int], object]


def make_all_examples(notes: Sequence[TrainingNote]) -> list[list[Example]]:
    """Return each note's examples."""
    finder = NameFinder()
    return _on_all_cores(lambda at: make_examples(notes[at].text, notes[at].labellings, finder, REACH), len(notes))


def weighted(notes: Sequence[TrainingNote], examples: Sequence[list[Example]]) -> list[Example]:
    """Return the examples to draw from."""
    return [
        example
        for note, of_note in zip(notes, examples, strict=True)
        for example in of_note * (1 if note.source == "written" else _PUBLIC_WEIGHT)
    ]


def labelled_pack(examples: Sequence[Example], words: int, seed: int = 0) -> Pack:
    """Return about `words` words of labelled examples, each varied anew."""
    labelled = [example for example in examples if example.answers.any()]
    return _draw(labelled, lambda example, rng: augment(example, rng.choice(labelled), rng), words, seed)


def transfer_pack(examples: Sequence[Example], texts: Sequence[str], words: int, seed: int = 0) -> Pack:
    """Return about `words` words of new windows, with no answers."""
    recombiner = Recombiner([example.window for example in examples[::5]], texts)

    def vary(example: Example, rng: random.Random) -> Example:
        window = recombiner.vary(augment(example, rng.choice(examples), rng).window, rng)
        targets = len(window.targets)
        return Example(window, np.zeros((targets, REASON.stop), np.float32), np.full((targets, 2), UNKNOWN_SPAN), [])

    return _draw(examples, vary, words, seed)


def _draw(
    examples: Sequence[Example], vary: Callable[[Example, random.Random], Example], words: int, seed: int
) -> Pack:
    """Go through the examples in a random order, as often as it takes."""
    order = random.Random(seed).sample(examples, len(examples))
    per_job = round(min(words, _JOB_WORDS) / np.mean([len(example.window.words) for example in order]))

    def job(number: int) -> Pack:
        rng = random.Random(f"{seed} {number}")
        return pack([vary(order[index % len(order)], rng) for index in range(number * per_job, (number + 1) * per_job)])

    return join(_on_all_cores(job, max(1, words // _JOB_WORDS)))


def _on_all_cores(job: Callable[[int], T], count: int) -> list[T]:
    """Forked workers inherit the job and its data, which are too large to send."""
    global _job
    _job = job
    gc.disable()  # its passes over millions of small objects would take most of the time
    try:
        with multiprocessing.get_context("fork").Pool() as pool:
            return pool.map(_run_job, range(count))  # type: ignore[arg-type]
    finally:
        gc.freeze()
        gc.enable()


def _run_job(number: int) -> object:
    return _job(number)
