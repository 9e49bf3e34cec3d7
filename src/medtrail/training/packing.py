"""Hold many examples in a few flat arrays, and cut batches from them without a Python loop over windows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from medtrail.model.encoding import WordEncoder, feature_matrix
from medtrail.model.features import FEATURES
from medtrail.training.examples import Example
from medtrail.training.network import Batch

_LENGTH_STEP = 8  # windows this close in length share batches


@dataclass(slots=True)
class Pack:
    """Examples laid end to end. Any tokenizer can read it, so a teacher and its student share one."""

    vocabulary: list[str]
    words: NDArray[np.int32]  # for each position, its place in the vocabulary
    features: NDArray[np.uint8]  # for each position, packed bits
    lengths: NDArray[np.int64]  # for each window, its number of positions
    counts: NDArray[np.int64]  # for each window, its number of targets
    targets: NDArray[np.int64]
    answers: NDArray[np.float32]  # for each target, as in Example
    spans: NDArray[np.int64]


def pack(examples: Sequence[Example]) -> Pack:
    """Lay examples end to end."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    windows = [example.window for example in examples]
    words = np.fromiter((numbers[word] for window in windows for word in window.words), np.int32)
    return Pack(
        vocabulary=list(numbers),
        words=words,
        features=np.concatenate(
            [np.packbits(feature_matrix(window.words, window.features, window.section), 1) for window in windows]
        ),
        lengths=np.array([len(window.words) for window in windows]),
        counts=np.array([len(window.targets) for window in windows]),
        targets=np.array([target for window in windows for target in window.targets]),
        answers=np.concatenate([example.answers for example in examples]),
        spans=np.concatenate([example.spans for example in examples]),
    )


def join(packs: Sequence[Pack]) -> Pack:
    """Lay packs end to end."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    words = [np.array([numbers[word] for word in part.vocabulary], np.int32)[part.words] for part in packs]
    names = ("features", "lengths", "counts", "targets", "answers", "spans")
    arrays = {name: np.concatenate([getattr(part, name) for part in packs]) for name in names}
    return Pack(list(numbers), np.concatenate(words), **arrays)


class Batches:
    """A pack on a device, as one tokenizer reads it."""

    def __init__(self, examples: Pack, encoder: WordEncoder, device: torch.device) -> None:
        self.pack = examples
        self._device = device
        pieces, weights = encoder.encode(examples.vocabulary)
        self._pieces, self._weights = self._put(pieces), self._put(weights)
        self._words, self._features = self._put(examples.words), self._put(examples.features)
        self._targets = self._put(examples.targets)
        self.answers, self.spans = self._put(examples.answers), self._put(examples.spans)
        lengths, counts = examples.lengths, examples.counts
        self._places = self._put(np.stack([lengths.cumsum() - lengths, lengths, counts.cumsum() - counts, counts]))
        self._bits = self._put(np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], 1).astype(np.float32))

    def shuffled(self, words: int, rng: np.random.Generator) -> Iterator[tuple[Batch, Tensor, int]]:
        """Yield every window once, in batches of about `words` positions.

        With each batch come its targets' rows in the pack (-1 for padding), and its number of words.
        """
        lengths, counts = self.pack.lengths, self.pack.counts
        padded = -(-lengths // _LENGTH_STEP) * _LENGTH_STEP
        order = np.argsort(padded + rng.random(len(lengths)))
        cuts = np.flatnonzero(np.diff(padded[order].cumsum() // words, prepend=-1, append=-1))
        places = self._places[:, self._put(order)]
        for number in rng.permutation(len(cuts) - 1):
            part = slice(cuts[number], cuts[number + 1])
            windows = order[part]
            first_word, length, first_target, targets = places[:, part]
            positions = _ranges(first_word, length, int(padded[windows].max()))
            rows = _ranges(first_target, targets, int(counts[windows].max()))
            numbers = self._words[positions]
            batch = Batch(
                pieces=self._pieces[numbers],
                weights=self._weights[numbers] * (positions >= 0)[..., None],
                features=self._bits[self._features[positions].long()].flatten(2)[..., : len(FEATURES)],
                targets=self._targets[rows] * (rows >= 0),
            )
            yield batch, rows, int(lengths[windows].sum())

    def _put(self, array: NDArray[np.generic]) -> Tensor:
        return torch.from_numpy(array).to(self._device)


def _ranges(firsts: Tensor, sizes: Tensor, width: int) -> Tensor:
    steps = torch.arange(width, device=firsts.device)
    return torch.where(steps < sizes[:, None], firsts[:, None] + steps, -1)
