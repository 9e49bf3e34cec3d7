"""The encoder in PyTorch: BERT's layers, over whole words and their features. `export.py` writes its twin."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from medtrail.model.decision import REASON
from medtrail.model.features import FEATURES

POINTER_WIDTH = 64


@dataclass(frozen=True, slots=True)
class Shape:
    """The sizes of a network."""

    vocabulary: int
    positions: int
    width: int
    heads: int
    head_width: int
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
        attention = shape.heads * shape.head_width
        self.query, self.key, self.value = (nn.Linear(shape.width, attention) for _ in range(3))
        self.mix = nn.Linear(attention, shape.width)
        self.expand, self.shrink = nn.Linear(shape.width, shape.inner), nn.Linear(shape.inner, shape.width)
        self.attention_norm, self.output_norm = nn.LayerNorm(shape.width), nn.LayerNorm(shape.width)

    def forward(self, readers: Tensor, states: Tensor, mask: Tensor, dropout: float) -> Tensor:
        query, key, value = (
            projected.unflatten(-1, (self.heads, -1)).transpose(1, 2)
            for projected in (self.query(readers), self.key(states), self.value(states))
        )
        attended = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None, :])
        readers = self.attention_norm(
            readers + functional.dropout(self.mix(attended.transpose(1, 2).flatten(2)), dropout)
        )
        inner = functional.gelu(self.expand(readers))
        output: Tensor = self.output_norm(readers + functional.dropout(self.shrink(inner), dropout))
        return output


class Network(nn.Module):
    """Scores every label of every target in one pass.

    The table of word pieces is never trained, so words that training did not see keep their place among those it did.
    """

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

    @property
    def device(self) -> torch.device:
        """Where the weights are."""
        return self.labels.weight.device

    def forward(self, batch: Batch, dropout: float = 0.0) -> tuple[Tensor, Tensor]:
        """Return label scores (windows x targets x labels) and pointers (windows x targets x 2 x positions)."""
        with torch.autocast("cuda", torch.bfloat16) if batch.weights.is_cuda else torch.autocast("cpu", enabled=False):
            mask = batch.weights[..., 0] > 0
            words = (self.pieces(batch.pieces) * batch.weights[..., None]).sum(2)
            states = self.norm(words + self.positions.weight[: mask.shape[1]] + self.features(batch.features))
            states = functional.dropout(states, dropout)
            *body, last = self.layers
            for layer in body:
                states = layer(states, states, mask, dropout)
            # Only the targets are read from the last layer, so only they pass through it.
            targets = states.gather(1, batch.targets[..., None].expand(-1, -1, self.shape.width))
            targets = last(targets, states, mask, dropout)
            queries = self.pointer_query(targets).unflatten(-1, (2, POINTER_WIDTH))
            pointers = torch.einsum("btsw,bpw->btsp", queries, self.pointer_key(states)).float()
        return self.labels(targets.float()), pointers.masked_fill(~mask[:, None, None, :], -1e4)
