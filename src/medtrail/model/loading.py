"""Find a model by its name or folder."""

from pathlib import Path

from medtrail.errors import MedtrailError
from medtrail.model.decision import Model
from medtrail.model.encoder import EncoderModel
from medtrail.model.folder import SHIPPED, read_folder

DEFAULT = "default"


def load_model(name_or_folder: str | Path = DEFAULT, device: str = "cpu") -> Model:
    """Load a built-in model by name, or a trained one from its folder."""
    folder = SHIPPED if name_or_folder == DEFAULT else Path(name_or_folder)
    if not folder.is_dir():
        raise MedtrailError(f"{folder}: no such model: give a model's folder, or the name {DEFAULT}")
    manifest, contents = read_folder(folder)
    if manifest["method"] != "encoder":
        raise MedtrailError(f"{folder}: this medtrail does not know the model's method: upgrade medtrail")
    try:
        return EncoderModel(manifest, contents, device)
    except (ImportError, MedtrailError):
        raise
    except Exception as error:  # ONNX Runtime and tokenizers raise plain exceptions
        raise MedtrailError(f"{folder}: the model is damaged: it does not load ({type(error).__name__})") from None
