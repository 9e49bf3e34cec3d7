import json
import shutil

import pytest

import medtrail
from medtrail.model.folder import SHIPPED

TEXT = "Lisinopril was stopped for cough."


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "model")


def test_the_shipped_model_is_small():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 40_000_000


def test_a_copy_gives_the_same_rows(folder):
    assert medtrail.load(folder).extract(TEXT) == medtrail.extract(TEXT)


@pytest.mark.parametrize("name", ["encoder.onnx", "tokenizer.json", "model.json"])
def test_a_cut_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-50])
    with pytest.raises(medtrail.MedtrailError, match=f"{name}.*damaged"):
        medtrail.load(folder)


def test_a_later_format_asks_for_an_upgrade(folder):
    manifest = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps({**manifest, "format": 99}))
    with pytest.raises(medtrail.MedtrailError, match="upgrade"):
        medtrail.load(folder)


def test_an_unknown_model_is_refused():
    with pytest.raises(medtrail.MedtrailError, match="no such model"):
        medtrail.load("nonesuch")


def test_cuda_without_its_provider_is_refused():
    with pytest.raises(medtrail.MedtrailError, match="onnxruntime-gpu"):
        medtrail.load(device="cuda")
