"""Find which drugs and supplements patients started, continued and stopped, and why, in clinical notes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from medtrail.api import extract, extract_frame, load
    from medtrail.errors import MedtrailError
    from medtrail.extraction.extractor import Extractor
    from medtrail.records import Mention

__version__ = "0.1.0"
__all__ = ["Extractor", "MedtrailError", "Mention", "extract", "extract_frame", "load"]

_HOMES = {"Extractor": "extraction.extractor", "MedtrailError": "errors", "Mention": "records"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `medtrail --help` loads no model code."""
    if name not in __all__:
        raise AttributeError(f"module 'medtrail' has no attribute {name!r}")
    return getattr(import_module(f"medtrail.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
