"""Cut a trained network down to its most useful layers, attention heads and inner units."""

from dataclasses import replace
from itertools import islice

import numpy as np
import torch
from torch import Tensor

from medtrail.training.fitting import Loss
from medtrail.training.network import Network
from medtrail.training.packing import Batches

_BATCHES = 24
_BATCH_WORDS = 1000


def prune(network: Network, batches: Batches, layers: int, heads: int, inner: int) -> Network:
    """Return a smaller copy, which needs more training. It keeps layers at even steps, and the last."""
    old = network.shape
    worth = _worth(network, batches)
    with network.device:
        pruned = Network(replace(old, layers=layers, heads=heads, inner=inner))
    weights = network.state_dict()
    state = {name: value for name, value in weights.items() if not name.startswith("layers.")}
    for new, kept in enumerate(np.linspace(0, old.layers - 1, layers).round().astype(int)):
        best_heads = worth[kept, "mix"].topk(heads).indices
        channels = (
            torch.arange(old.heads * old.head_width, device=network.device).view(old.heads, -1)[best_heads].flatten()
        )
        units = worth[kept, "shrink"].topk(inner).indices
        rows = {"query": channels, "key": channels, "value": channels, "expand": units}
        columns = {"mix.weight": channels, "shrink.weight": units}
        for name in network.layers[kept].state_dict():
            value = weights[f"layers.{kept}.{name}"][rows.get(name.split(".")[0], slice(None))]
            state[f"layers.{new}.{name}"] = value[:, columns[name]] if name in columns else value
    pruned.load_state_dict(state)
    return pruned


def _worth(network: Network, batches: Batches) -> dict[tuple[int, str], Tensor]:
    """Estimate, to first order, how much the loss moves when a head or a unit is silenced."""
    loss = Loss(network, batches)
    worth: dict[tuple[int, str], Tensor] = {}
    for batch, rows, _ in islice(batches.shuffled(_BATCH_WORDS, np.random.default_rng(0)), _BATCHES):
        loss(batch, rows).backward()
        for number, layer in enumerate(network.layers):
            for name, groups in (("mix", network.shape.heads), ("shrink", network.shape.inner)):
                weight = layer.get_parameter(f"{name}.weight")
                change = (weight.detach() * weight.grad).sum(0).view(groups, -1).sum(1).abs()
                worth[number, name] = worth.get((number, name), 0) + change
        network.zero_grad()
    return worth
