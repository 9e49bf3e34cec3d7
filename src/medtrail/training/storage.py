"""Save an encoder as a model's folder, and read one back to go on training it."""

from dataclasses import asdict, dataclass
from pathlib import Path

from tokenizers import Tokenizer

from medtrail.errors import MedtrailError
from medtrail.model.encoder import TOKENIZER, WEIGHTS
from medtrail.model.folder import read_folder, write_folder
from medtrail.model.seen import SEEN, seen_file
from medtrail.model.windows import Reach
from medtrail.training.export import from_onnx, to_onnx
from medtrail.training.network import Network, Shape


@dataclass(frozen=True, slots=True)
class TrainedEncoder:
    """All that an encoder's folder holds."""

    name: str
    network: Network
    tokenizer: Tokenizer
    reach: Reach
    seen: frozenset[str] = frozenset()  # fingerprints of the texts that it was trained on


def save_model(folder: Path, model: TrainedEncoder) -> None:
    """Write a model's folder."""
    shape, reach = asdict(model.network.shape), asdict(model.reach)
    contents = {
        WEIGHTS: to_onnx(model.network),
        TOKENIZER: model.tokenizer.to_str().encode(),
        SEEN: seen_file(model.seen),
    }
    write_folder(folder, {"name": model.name, "method": "encoder", "reach": reach, "shape": shape}, contents)


def open_model(folder: Path) -> TrainedEncoder:
    """Read a model's folder back into PyTorch."""
    manifest, contents = read_folder(folder)
    if manifest["method"] != "encoder":
        raise MedtrailError(f"{folder}: only an encoder can be trained further, and this is {manifest['method']}")
    return TrainedEncoder(
        name=manifest["name"],
        network=from_onnx(contents[WEIGHTS], Shape(**manifest["shape"])),
        tokenizer=Tokenizer.from_buffer(contents[TOKENIZER]),
        reach=Reach(**manifest["reach"]),
        seen=frozenset(contents[SEEN].decode().split()),
    )
