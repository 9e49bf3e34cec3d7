"""The encoder in PyTorch: BERT's layers, over whole words and their features. `export.py` writes its twin."""

from dataclasses import dataclass
from functools import cache

import torch
from torch import Tensor, nn
from torch.nn import functional

from medtrail.model.decision import REASON
from medtrail.model.features import FEATURES

POINTER_WIDTH = 64
_DROPOUT = 0.1


@dataclass(frozen=True, slots=True)
class Shape:
    """The sizes of a network."""

    vocabulary: int
    positions: int
    width: int
    heads: int
    inner: int
    layers: int


@dataclass(frozen=True, slots=True)
class Batch:
    """Encoded windows, padded to one length and one number of targets."""

    pieces: Tensor
    weights: Tensor
    features: Tensor
    targets: Tensor


class Layer(nn.Module):
    """One transformer layer, in which only the `readers` attend and are updated."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.query, self.key, self.value, self.mix = (nn.Linear(shape.width, shape.width) for _ in range(4))
        self.expand, self.shrink = nn.Linear(shape.width, shape.inner), nn.Linear(shape.inner, shape.width)
        self.attention_norm, self.output_norm = nn.LayerNorm(shape.width), nn.LayerNorm(shape.width)

    def forward(self, readers: Tensor, states: Tensor, mask: Tensor) -> Tensor:
        query, key, value = (
            projected.unflatten(-1, (self.heads, -1)).transpose(1, 2)
            for projected in (self.query(readers), self.key(states), self.value(states))
        )
        # Written out, as the backward pass of scaled_dot_product_attention is several times slower on a CPU.
        scores = (query * query.shape[-1] ** -0.5) @ key.transpose(2, 3)
        attended = (scores + (~mask[:, None, None, :]).to(scores.dtype) * -1e4).softmax(-1) @ value
        readers = self.attention_norm(readers + _drop(self.mix(attended.transpose(1, 2).flatten(2)), self.training))
        output: Tensor = self.output_norm(readers + _drop(self.shrink(functional.gelu(self.expand(readers))), self.training))
        return output


class Network(nn.Module):
    """Scores every label of every target in one pass."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.pieces = nn.Embedding(shape.vocabulary, shape.width).requires_grad_(False)
        self.positions = nn.Embedding(shape.positions, shape.width)
        self.features = nn.Linear(len(FEATURES), shape.width)
        self.norm = nn.LayerNorm(shape.width)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))
        self.labels = nn.Linear(shape.width, REASON.stop)
        self.pointer_query = nn.Linear(shape.width, 2 * POINTER_WIDTH)
        self.pointer_key = nn.Linear(shape.width, POINTER_WIDTH)
        nn.init.normal_(self.features.weight, std=0.005)
        nn.init.zeros_(self.features.bias)
        nn.init.normal_(self.pointer_query.weight, std=0.002)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return label scores (windows x targets x labels) and pointers (windows x targets x 2 x positions)."""
        mask = batch.weights[..., 0] > 0
        words = functional.embedding_bag(
            batch.pieces.flatten(0, 1), self.pieces.weight, mode="sum", per_sample_weights=batch.weights.flatten(0, 1)
        ).unflatten(0, mask.shape)
        features = self.features(batch.features)
        # Under autocast the states stay in bfloat16 throughout, which halves the memory traffic.
        states = self.norm(words + self.positions.weight[: mask.shape[1]] + features).to(features.dtype)
        states = _drop(states, self.training)
        *body, last = self.layers
        for layer in body:
            states = layer(states, states, mask)
        # Only the targets are read from the last layer, so only they pass through it.
        targets = last(states.gather(1, batch.targets[..., None].expand(-1, -1, self.shape.width)), states, mask)
        queries = self.pointer_query(targets).unflatten(-1, (2, POINTER_WIDTH))
        pointers = torch.einsum("btsw,bpw->btsp", queries, self.pointer_key(states)).float()
        return self.labels(targets).float(), pointers.masked_fill(~mask[:, None, None, :], -1e4)


def _drop(states: Tensor, training: bool) -> Tensor:
    """Dropout from a slice of ready-made noise: on a CPU, drawing it anew takes a fifth of a step."""
    if not training:
        return states
    noise = _noise(states.dtype, 1 << (states.numel() * 2).bit_length())
    offset = int(torch.randint(len(noise) - states.numel(), ()))
    return states * noise[offset : offset + states.numel()].view_as(states)


@cache
def _noise(dtype: torch.dtype, size: int) -> Tensor:
    kept = torch.rand(size, generator=torch.Generator().manual_seed(0)) > _DROPOUT
    return (kept / (1 - _DROPOUT)).to(dtype)
