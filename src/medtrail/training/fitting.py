"""The training loop, and a network's answers for a whole pack."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from medtrail.labels import STATUSES
from medtrail.model.decision import EVENT, EVENT_STATUS, KIND, REASON, REASON_CATEGORY
from medtrail.training.examples import UNKNOWN_SPAN
from medtrail.training.network import Batch, Network
from medtrail.training.packing import Batches

_WARM_UP = 0.06
_NEW_PARTS = ("features", "labels", "pointer")
_WORDS_PER_TARGET = 20
_POINTER_WEIGHT = 0.15


@dataclass(frozen=True, slots=True)
class Schedule:
    """How long and how fast to train."""

    words: int  # read in all
    learning_rate: float
    batch_words: int
    dropout: float = 0.1
    new_parts_speed: float = 1  # how much faster the parts that no pre-training has set should learn
    seed: int = 0


def fit(
    network: Network, batches: Batches, schedule: Schedule, on_step: Callable[[int], object] = lambda words: None
) -> None:
    """Train in place. `on_step` gets the number of words in each batch."""
    rng = np.random.default_rng(schedule.seed)
    torch.manual_seed(schedule.seed)
    optimizer = _optimizer(network, schedule)
    peaks = [group["lr"] for group in optimizer.param_groups]
    trained = [value for group in optimizer.param_groups for value in group["params"]]
    loss = Loss(network, batches)
    read = 0
    while read < schedule.words:
        for batch, rows, words in batches.shuffled(schedule.batch_words, rng):
            read += words
            done = read / schedule.words
            if done >= 1:
                return
            for group, peak in zip(optimizer.param_groups, peaks, strict=True):
                group["lr"] = peak * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            (loss(batch, rows, schedule.dropout) * (_WORDS_PER_TARGET / schedule.batch_words)).backward()
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimizer.step()
            optimizer.zero_grad()
            on_step(words)


@torch.no_grad()
def predict(network: Network, batches: Batches, batch_words: int = 4000) -> tuple[Tensor, Tensor]:
    """Return each target's label scores, and the likeliest first and last position of its reason."""
    # Padding is written to one spare row at the end.
    scores = batches.answers.new_zeros(len(batches.answers) + 1, REASON.stop)
    spans = batches.spans.new_zeros(len(scores), 2)
    for batch, rows, _ in batches.shuffled(batch_words, np.random.default_rng(0)):
        scores[rows], pointers = network(batch)
        spans[rows] = pointers.argmax(-1)
    return scores[:-1], spans[:-1]


def answers_from(scores: Tensor) -> Tensor:
    """Turn scores into answers to learn from: an event counts as far as it is a mention, a reason as far as it ends."""
    kinds, events, reasons = (scores[:, head].softmax(-1) for head in (KIND, EVENT, REASON))
    events = events * (1 - kinds[:, :1])
    ended = events @ torch.from_numpy(EVENT_STATUS[:, [STATUSES.index("discontinued")]]).to(scores.device)
    return torch.cat([kinds, events, reasons * ended], 1)


class Loss:
    """A batch's summed loss. Statuses and categories count beside the events and reasons that they fold."""

    def __init__(self, network: Network, batches: Batches) -> None:
        self._network, self._batches = network, batches
        self._folds = [
            (head, torch.from_numpy(fold).to(network.device))
            for head, fold in ((EVENT, EVENT_STATUS), (REASON, REASON_CATEGORY))
        ]

    def __call__(self, batch: Batch, rows: Tensor, dropout: float = 0.0) -> Tensor:
        scores, pointers = self._network(batch, dropout)
        real = (rows >= 0)[..., None]
        answers, spans = self._batches.answers[rows] * real, torch.where(real, self._batches.spans[rows], UNKNOWN_SPAN)
        loss = -(answers[..., KIND] * scores[..., KIND].log_softmax(-1)).sum()
        for head, fold in self._folds:
            logs = scores[..., head].log_softmax(-1)
            loss = loss - 0.5 * (answers[..., head] * logs).sum()
            loss = loss - 0.5 * ((answers[..., head] @ fold) * (logs.exp() @ fold + 1e-9).log()).sum()
        pointing = functional.cross_entropy(
            pointers.flatten(0, 2), spans.flatten(), reduction="none", ignore_index=UNKNOWN_SPAN
        )
        total: Tensor = loss + _POINTER_WEIGHT * (pointing.view_as(spans).sum(-1) * answers[..., REASON].sum(-1)).sum()
        return total


def _optimizer(network: Network, schedule: Schedule) -> torch.optim.Optimizer:
    trained = [
        (name.startswith(_NEW_PARTS), value) for name, value in network.named_parameters() if value.requires_grad
    ]
    groups = [
        {"params": [value for is_new, value in trained if is_new == new], "lr": schedule.learning_rate * speed}
        for new, speed in ((False, 1), (True, schedule.new_parts_speed))
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, weight_decay=0.01, fused=True)
