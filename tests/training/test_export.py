import numpy as np
import pytest
import torch

import medtrail
from medtrail.model.encoding import WordEncoder
from medtrail.model.folder import SHIPPED
from medtrail.names.finder import NameFinder
from medtrail.training.examples import make_examples
from medtrail.training.fitting import predict
from medtrail.training.packing import Batches, join, pack
from medtrail.training.passages import read_passages
from medtrail.training.storage import open_model, save_model


@pytest.fixture(scope="module")
def model():
    return open_model(SHIPPED)


@pytest.fixture(scope="module")
def examples(model):
    finder = NameFinder()
    passages = read_passages()[::200]
    return [example for passage in passages for example in make_examples(passage.note.text, [], finder, model.reach)]


def test_pytorch_in_padded_batches_agrees_with_onnx(model, examples):
    packed = join([pack(examples[:5]), pack(examples[5:])])
    scores, _ = predict(model.network, Batches(packed, WordEncoder(model.tokenizer), torch.device("cpu")))
    shipped = medtrail.load().model
    expected = np.concatenate([shipped.score(example.window)[0] for example in examples])
    assert np.abs(scores.numpy() - expected).mean() < 0.05 * expected.std()


def test_weights_survive_being_read_and_written(model, tmp_path):
    save_model(tmp_path, model)
    again = open_model(tmp_path)
    assert (again.name, again.reach, again.seen) == (model.name, model.reach, model.seen)
    torch.testing.assert_close(again.network.state_dict(), model.network.state_dict())
