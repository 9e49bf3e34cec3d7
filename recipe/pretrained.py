"""Start a network from a public encoder on huggingface.co, or from some layers of a trained one."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer

from medtrail.training.network import Network, Shape

_POSITIONS = 256
_LAYER_PARTS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "shrink": "output.dense",
    "output_norm": "output.LayerNorm",
}


def load_tokenizer(name: str) -> Tokenizer:
    """Download a model's tokenizer."""
    return Tokenizer.from_file(hf_hub_download(name, "tokenizer.json"))


def load_pretrained(name: str) -> Network:
    """Download a BERT or RoBERTa encoder into our network."""
    config = json.loads(Path(hf_hub_download(name, "config.json")).read_bytes())
    kind = config["model_type"]
    weights = {key.removeprefix(f"{kind}."): value for key, value in load_file(hf_hub_download(name, "model.safetensors")).items()}
    sizes = (config[key] for key in ("hidden_size", "num_attention_heads", "intermediate_size", "num_hidden_layers"))
    network = Network(Shape(config["vocab_size"], _POSITIONS, *sizes))
    first = 2 if kind == "roberta" else 0
    state = {
        "pieces.weight": weights["embeddings.word_embeddings.weight"],
        "positions.weight": weights["embeddings.position_embeddings.weight"][first : first + _POSITIONS]
        + weights["embeddings.token_type_embeddings.weight"][0],
    }
    for end in ("weight", "bias"):
        state[f"norm.{end}"] = weights[f"embeddings.LayerNorm.{end}"]
        for layer in range(network.shape.layers):
            for ours, theirs in _LAYER_PARTS.items():
                state[f"layers.{layer}.{ours}.{end}"] = weights[f"encoder.layer.{layer}.{theirs}.{end}"]
    network.load_state_dict(state, strict=False)
    return network


def keep_layers(network: Network, layers: Sequence[int]) -> Network:
    """Cut a network down to some of its layers, in place."""
    network.layers = type(network.layers)(network.layers[layer] for layer in layers)
    network.shape = replace(network.shape, layers=len(layers))
    return network
