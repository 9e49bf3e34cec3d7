"""Find a model by its name or folder."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from medtrail.errors import MedtrailError
from medtrail.model.decision import Model
from medtrail.model.encoder import EncoderModel
from medtrail.model.folder import SHIPPED, read_folder
from medtrail.model.published.keywords import KeywordModel
from medtrail.model.published.maxent import MaxentModel
from medtrail.model.published.rules import RuleModel
from medtrail.model.published.sevr import SevrModel

DEFAULT = "default"
_UNTRAINED: dict[str | Path, Callable[[], Model]] = {"rules": RuleModel, "keywords": KeywordModel}
BUILT_IN = (DEFAULT, *_UNTRAINED)
_PUBLISHED: dict[str, Callable[[dict[str, Any], dict[str, bytes]], Model]] = {"sevr": SevrModel, "maxent": MaxentModel}


def load_model(name_or_folder: str | Path = DEFAULT, device: str = "cpu") -> Model:
    """Load a built-in model by name, or a trained one from its folder."""
    if name_or_folder in _UNTRAINED:
        return _UNTRAINED[name_or_folder]()
    folder = model_folder(name_or_folder)
    manifest, contents = read_folder(folder)
    if manifest["method"] not in ("encoder", *_PUBLISHED):
        raise MedtrailError(f"{folder}: this medtrail does not know the model's method: upgrade medtrail")
    try:
        if manifest["method"] in _PUBLISHED:
            return _PUBLISHED[manifest["method"]](manifest, contents)
        return EncoderModel(manifest, contents, device)
    except (ImportError, MedtrailError):
        raise
    except Exception as error:  # ONNX Runtime and tokenizers raise plain exceptions
        raise MedtrailError(f"{folder}: the model is damaged: it does not load ({type(error).__name__})") from None


def model_folder(name_or_folder: str | Path) -> Path:
    """Return the folder of a trained model."""
    folder = SHIPPED if name_or_folder == DEFAULT else Path(name_or_folder)
    if not folder.is_dir():
        raise MedtrailError(f"{folder}: no such model: give a model's folder, or the name {DEFAULT}, rules or keywords")
    return folder
