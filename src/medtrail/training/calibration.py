"""Make a network's probabilities match how often it is right."""

import torch

from medtrail.model.decision import EVENT, EVENT_STATUS, KIND, REASON, REASON_CATEGORY
from medtrail.training.fitting import predict
from medtrail.training.network import Network
from medtrail.training.packing import Batches

_IS_MENTION = torch.tensor([[1.0, 0.0]] + [[0.0, 1.0]] * (KIND.stop - 1))
_FEWEST_ANSWERS = 100


@torch.no_grad()
def calibrate(network: Network, held_out: Batches) -> None:
    """Fit a temperature to each head on examples that were not trained on, and fold it into the weights."""
    scores, answers = predict(network, held_out)[0].cpu(), held_out.answers.cpu()
    factors = torch.logspace(-0.6, 0.4, 101)
    for head, fold in (
        (KIND, _IS_MENTION),
        (EVENT, torch.from_numpy(EVENT_STATUS)),
        (REASON, torch.from_numpy(REASON_CATEGORY)),
    ):
        if answers[:, head].sum() < _FEWEST_ANSWERS:
            continue
        chances = (factors[:, None, None] * scores[:, head]).softmax(-1) @ fold
        factor = float(factors[((answers[:, head] @ fold) * (chances + 1e-9).log()).sum((1, 2)).argmax()])
        network.labels.weight[head] *= factor
        network.labels.bias[head] *= factor
