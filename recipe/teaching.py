"""Mix teachers' answers with the labels, for a student to learn from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from medtrail.model.decision import KIND
from medtrail.training.examples import UNKNOWN_SPAN
from medtrail.training.fitting import answers_from
from medtrail.training.packing import Pack

_LABEL_SHARE = 0.3


def taught(questions: Pack, predictions: Sequence[tuple[Tensor, Tensor]]) -> Pack:
    """Return the pack with the teachers' mean answers, mixed with its own labels where it has them."""
    answers = answers_from(torch.stack([scores for scores, _ in predictions]).mean(0)).cpu().numpy()
    share = _LABEL_SHARE * questions.answers[:, KIND].sum(1, keepdims=True)
    spans = np.where(questions.spans == UNKNOWN_SPAN, predictions[0][1].cpu().numpy(), questions.spans)
    return replace(questions, answers=share * questions.answers + (1 - share) * answers, spans=spans)
