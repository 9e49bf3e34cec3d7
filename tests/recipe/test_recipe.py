import json
import random

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

import medtrail
from medtrail.model.encoding import WordEncoder
from medtrail.model.folder import SHIPPED
from medtrail.model.seen import fingerprint
from medtrail.training.fitting import predict
from medtrail.training.packing import Batches, pack
from medtrail.training.storage import open_model
from recipe import __main__ as command
from recipe import corpus, pretrained, pruning
from recipe.material import make_all_examples
from recipe.recombination import Recombiner


@pytest.fixture(scope="module")
def rows():
    return corpus.read_rows(corpus.PASSAGES / "dictated.jsonl")[:100]


@pytest.fixture(scope="module")
def examples(rows):
    return [example for found in make_all_examples([corpus.whole_note(row) for row in rows]) for example in found]


def test_pruning_nothing_changes_no_answer(examples, monkeypatch):
    monkeypatch.setattr(pruning, "_BATCHES", 1)
    model = open_model(SHIPPED)
    shape = model.network.shape
    batches = Batches(pack(examples[:10]), WordEncoder(model.tokenizer), torch.device("cpu"))
    reordered = pruning.prune(model.network, batches, shape.layers, shape.heads, shape.inner)
    torch.testing.assert_close(predict(reordered, batches)[0], predict(model.network, batches)[0], atol=1e-3, rtol=0)


def test_recombined_windows_keep_their_targets_on_names(examples, rows):
    windows = [example.window for example in examples]
    recombiner, rng = Recombiner(windows, [row["text"] for row in rows]), random.Random(0)
    names = {window.words[target] for window in windows for target in window.targets}
    varied = [recombiner.vary(window, rng) for window in windows]
    assert all(window.targets and {window.words[at] for at in window.targets} <= names for window in varied)
    assert np.mean([new.words != old.words for new, old in zip(varied, windows, strict=True)]) > 0.5


def write_base(folder, width=16, inner=640):
    """A BERT of random weights, as small as the recipe's shapes allow."""
    folder.mkdir()
    config = {"model_type": "bert", "hidden_size": width, "num_attention_heads": 8, "intermediate_size": inner}
    (folder / "config.json").write_text(json.dumps({**config, "num_hidden_layers": 7, "vocab_size": 30522}))
    (folder / "tokenizer.json").write_bytes((SHIPPED / "tokenizer.json").read_bytes())
    tables = {"word": 30522, "position": 512, "token_type": 2}
    shapes = {f"embeddings.{name}_embeddings": (size, width) for name, size in tables.items()}
    shapes["embeddings.LayerNorm"] = (width,)
    special = {"expand": (inner, width), "shrink": (width, inner), "attention_norm": (width,), "output_norm": (width,)}
    for layer in range(7):
        for ours, theirs in pretrained._LAYER_PARTS.items():
            shapes[f"encoder.layer.{layer}.{theirs}"] = special.get(ours, (width, width))
    weights = {f"{name}.weight": torch.randn(shape) * 0.1 for name, shape in shapes.items()}
    save_file(
        weights | {f"{name}.bias": torch.zeros(shape[0]) for name, shape in shapes.items()},
        folder / "model.safetensors",
    )


def test_the_command_builds_a_model_that_loads(rows, tmp_path, monkeypatch):
    lines = "".join(json.dumps({**row, "note_id": f"public-{number}"}) + "\n" for number, row in enumerate(rows))
    for name, content in {"train": lines, "unlabelled": lines, "labels": ""}.items():
        (tmp_path / f"{name}.jsonl").write_text(content)
    write_base(tmp_path / "base")
    monkeypatch.setattr(corpus, "LABELS", tmp_path / "labels.jsonl")
    monkeypatch.setattr(corpus, "PASSAGES", tmp_path / "base")
    (tmp_path / "base" / "drills.jsonl").write_text(lines.replace("public-", "written-drills-"))
    monkeypatch.setattr(pruning, "_BATCHES", 1)
    arguments = [tmp_path, "-o", tmp_path / "model", "--base", tmp_path / "base", "--scale", 0.001]
    monkeypatch.setattr("sys.argv", ["recipe", *map(str, arguments)])
    command.main()
    assert medtrail.load(tmp_path / "model").name == command.NAME
    built = open_model(tmp_path / "model")
    assert built.network.shape.layers == open_model(SHIPPED).network.shape.layers
    assert fingerprint(rows[0]["text"]) in built.seen
