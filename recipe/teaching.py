"""Have a teacher answer a pack, for a student to learn from."""

from dataclasses import replace

import torch

from medtrail.model.decision import KIND
from medtrail.training.examples import UNKNOWN_SPAN
from medtrail.training.fitting import answers_from, predict
from medtrail.training.network import Network
from medtrail.training.packing import Batches, Pack

_TEMPERATURE = 1.5  # softer answers show what a teacher's second choice is
_LABEL_SHARE = 0.5
_BATCH_WORDS = 60_000


def taught(teacher: Network, batches: Batches) -> Pack:
    """Return the pack with the teacher's answers, mixed with its own labels where it has them."""
    scores, spans = predict(teacher, batches, _BATCH_WORDS)
    share = _LABEL_SHARE * batches.answers[:, KIND].sum(1, keepdim=True)
    answers = share * batches.answers + (1 - share) * answers_from(scores / _TEMPERATURE)
    spans = torch.where(batches.spans == UNKNOWN_SPAN, spans, batches.spans)
    return replace(batches.pack, answers=answers.cpu().numpy(), spans=spans.cpu().numpy())
