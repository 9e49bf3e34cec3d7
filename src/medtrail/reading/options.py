"""How notes are to be read."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """What the user has said of the input. Whatever is None is worked out from the input itself."""

    text_column: str | None = None
    id_column: str | None = None
    patient_column: str | None = None
    date_column: str | None = None
    date_order: str | None = None
    encoding: str | None = None
    metadata: str | Path | None = None
