"""The folder that holds a model: a manifest, and the data files that it lists with their checksums."""

import hashlib
import json
from importlib.resources import files
from pathlib import Path
from typing import Any

from medtrail.errors import MedtrailError

FORMAT = 1
MANIFEST = "model.json"
SHIPPED = Path(str(files("medtrail.model"))) / "shipped"


def write_folder(folder: Path, manifest: dict[str, Any], contents: dict[str, bytes]) -> None:
    """Save a model. `manifest` holds at least its `name` and `method`."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in contents.items():
        (folder / name).write_bytes(content)
    checksums = {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()}
    (folder / MANIFEST).write_text(
        json.dumps({"format": FORMAT, **manifest, "files": checksums}, indent=2) + "\n", "utf-8"
    )


def read_folder(folder: Path) -> tuple[dict[str, Any], dict[str, bytes]]:
    """Return a model's manifest and files, checked against each other."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        version, checksums, _, _ = manifest["format"], dict(manifest["files"]), manifest["name"], manifest["method"]
        contents = {name: (folder / Path(name).name).read_bytes() for name in checksums}
    except OSError as error:
        raise MedtrailError(f"{error.filename}: cannot read the model: {error.strerror}") from None
    except (ValueError, KeyError, TypeError):
        raise MedtrailError(f"{folder / MANIFEST}: the model is damaged: this is not a model's manifest") from None
    if version != FORMAT:
        raise MedtrailError(
            f"{folder}: the model has format {version}, and this medtrail reads {FORMAT}: upgrade medtrail"
        )
    for name, content in contents.items():
        if hashlib.sha256(content).hexdigest() != checksums[name]:
            raise MedtrailError(f"{folder / name}: the model is damaged: the checksum differs; copy the model again")
    return manifest, contents


def is_replaceable(folder: Path) -> bool:
    """Tell whether a folder is missing, empty, or holds a model and nothing else."""
    present = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
    try:
        return not present or present <= {MANIFEST, *read_folder(folder)[1]}
    except MedtrailError:
        return False
