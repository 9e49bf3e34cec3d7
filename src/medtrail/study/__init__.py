"""The two published experiments, and their sentence representations as scikit-learn transformers.

The names below load on first use, so that a missing `study` extra gets a message and not an ImportError.
"""

from importlib import import_module
from typing import Any

from medtrail.errors import require_extra

__all__ = ["CEVR", "SEVR", "NGram", "PooledVectors", "WordVectors"]


def require_study() -> None:
    """Say how to install the `study` extra if it is missing."""
    require_extra("study", "sklearn", "gensim", "simplemma")


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    require_study()
    return getattr(import_module("medtrail.study.representations"), name)
