"""The training loop."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from medtrail.model.decision import EVENT, EVENT_STATUS, KIND, REASON, REASON_CATEGORY, Scores
from medtrail.model.encoding import WindowEncoder
from medtrail.model.windows import Window
from medtrail.training.augmentation import augment
from medtrail.training.examples import UNKNOWN_SPAN, Example
from medtrail.training.network import Batch, Network

_WARM_UP = 0.05
_HARD_LOSS = 0.5
_LEAST_CHANCE = 0.3
_NEW_PARTS = ("features", "labels", "pointer")


@dataclass(frozen=True, slots=True)
class Schedule:
    """How long and how fast to train."""

    words: int  # read in all
    learning_rate: float = 1e-4
    batch_words: int = 1500
    augment: bool = True
    seed: int = 0


def fit(
    network: Network,
    encoder: WindowEncoder,
    examples: Sequence[Example],
    schedule: Schedule,
    on_step: Callable[[float, float], None] = lambda done, loss: None,
) -> None:
    """Train in place. `on_step` gets the share of the work that is done, and the batch's loss.

    After the first pass, windows that the network already gets right are mostly skipped.
    """
    rng = random.Random(schedule.seed)
    torch.manual_seed(schedule.seed)
    optimizer = _optimizer(network, schedule.learning_rate)
    peaks = [group["lr"] for group in optimizer.param_groups]
    losses = np.full(len(examples), np.inf)
    read = 0
    while read < schedule.words:
        chosen = [index for index, loss in enumerate(losses) if rng.random() < max(_LEAST_CHANCE, loss / _HARD_LOSS)]
        batches = list(_by_length(chosen, lambda index: len(examples[index].window.words) + 6 * rng.random(), schedule.batch_words))
        rng.shuffle(batches)
        for indexes in batches:
            batch = [examples[index] for index in indexes]
            if schedule.augment:
                batch = [augment(example, rng.choice(examples), rng) for example in batch]
            read += sum(len(example.window.words) for example in batch)
            done = min(read / schedule.words, 1)
            for group, peak in zip(optimizer.param_groups, peaks, strict=True):
                group["lr"] = peak * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            network.train()
            window_losses = _losses(*_forward(network, encoder, [example.window for example in batch]), batch)
            loss = window_losses.sum() / (schedule.batch_words / 30)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            losses[indexes] = window_losses.detach().numpy()
            on_step(done, float(loss.detach()))
            if done == 1:
                break


def predict(network: Network, encoder: WindowEncoder, windows: Sequence[Window]) -> list[tuple[Scores, Scores]]:
    """Return each window's label scores and reason pointers."""
    network.eval()
    results = {}
    with torch.no_grad():
        for indexes in _by_length(range(len(windows)), lambda index: len(windows[index].words), 2000):
            scores, pointers = _forward(network, encoder, [windows[index] for index in indexes])
            for row, index in enumerate(indexes):
                targets, positions = len(windows[index].targets), len(windows[index].words)
                results[index] = scores[row, :targets].numpy(), pointers[row, :targets, :, :positions].numpy()
    return [results[index] for index in range(len(windows))]


def _optimizer(network: Network, rate: float) -> torch.optim.Optimizer:
    """Parts that start from nothing learn faster than pre-trained ones."""
    trained = [(name.startswith(_NEW_PARTS), value) for name, value in network.named_parameters() if value.requires_grad]
    groups = [
        {"params": [value for is_new, value in trained if is_new == new], "lr": rate * (8 if new else 1)}
        for new in (False, True)
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def _by_length(indexes: Sequence[int], length: Callable[[int], float], words: int) -> Iterator[list[int]]:
    batch: list[int] = []
    for size, index in sorted((length(index), index) for index in indexes):
        batch.append(index)
        if size * len(batch) >= words:
            yield batch
            batch = []
    if batch:
        yield batch


def _forward(network: Network, encoder: WindowEncoder, windows: Sequence[Window]) -> tuple[Tensor, Tensor]:
    encoded = [encoder.encode(window) for window in windows]
    batch = Batch(
        pieces=_padded([item.pieces for item in encoded]),
        weights=_padded([item.weights for item in encoded]),
        features=_padded([item.features for item in encoded]),
        targets=_padded([item.targets for item in encoded]).long(),
    )
    # bfloat16 is four times as fast where the CPU has it, and far slower where it has not.
    with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
        scores, pointers = network(batch)
    return scores, pointers


def _padded(arrays: Sequence[np.typing.NDArray[np.generic]], value: float = 0) -> Tensor:
    return pad_sequence([torch.from_numpy(array) for array in arrays], batch_first=True, padding_value=value)


def _losses(scores: Tensor, pointers: Tensor, examples: Sequence[Example]) -> Tensor:
    """Return each window's loss. Statuses and categories count beside the events and reasons that they fold."""
    answers = _padded([example.answers for example in examples])
    loss = -(answers[..., KIND] * scores[..., KIND].log_softmax(-1)).sum(-1)
    for head, folding in ((EVENT, EVENT_STATUS), (REASON, REASON_CATEGORY)):
        logs, fold = scores[..., head].log_softmax(-1), torch.from_numpy(folding)
        loss = loss - 0.5 * (answers[..., head] * logs).sum(-1)
        loss = loss - 0.5 * ((answers[..., head] @ fold) * (logs.exp() @ fold + 1e-9).log()).sum(-1)
    spans = _padded([example.spans for example in examples], UNKNOWN_SPAN)
    pointing = functional.cross_entropy(pointers.flatten(0, 2), spans.flatten(), reduction="none", ignore_index=UNKNOWN_SPAN)
    return (loss + 0.15 * pointing.view_as(spans).sum(-1)).sum(-1)
