"""Start a network from a public BERT or RoBERTa encoder."""

import json
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer

from medtrail.model.encoding import WordEncoder
from medtrail.training.network import Network, Shape

BASE = "intfloat/e5-small-v2"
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


def load_encoder(name: str) -> WordEncoder:
    """Load the tokenizer of a model, by its name on huggingface.co or its folder."""
    return WordEncoder(Tokenizer.from_file(str(_file(name, "tokenizer.json"))))


def load_pretrained(name: str, device: torch.device, layers: int | None = None) -> Network:
    """Load a model, or its first layers, into our network, by its name on huggingface.co or its folder."""
    config = json.loads(_file(name, "config.json").read_bytes())
    kind, width, heads = config["model_type"], config["hidden_size"], config["num_attention_heads"]
    weights = {
        key.removeprefix(f"{kind}."): value for key, value in load_file(_file(name, "model.safetensors")).items()
    }
    torch.manual_seed(0)
    with device:
        sizes = width, heads, width // heads, config["intermediate_size"], layers or config["num_hidden_layers"]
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


def _file(name: str, file: str) -> Path:
    return Path(name, file) if Path(name).is_dir() else Path(hf_hub_download(name, file))
