"""Fictional notes to try medtrail on. No real patient is behind any of them."""

import gzip
from importlib.resources import files
from pathlib import Path

from medtrail.errors import MedtrailError

FICTIONAL = "FICTIONAL-"  # begins every patient id
FILES = {
    "notes.jsonl": "five short fictional notes",
    "cohort.csv": "a fictional cohort's notes over time",
    "orders.csv": "that cohort's fictional orders",
}


def read_example(name: str) -> bytes:
    """Return one of `FILES`. The larger ones are kept gzipped."""
    plain = files(__package__) / name
    return plain.read_bytes() if plain.is_file() else gzip.decompress((files(__package__) / f"{name}.gz").read_bytes())


def copy_examples(folder: Path) -> None:
    """Write the examples into a folder, but never over a file that holds something else."""
    contents = {folder / name: read_example(name) for name in FILES}
    for path, content in contents.items():
        if path.exists() and (path.stat().st_size != len(content) or path.read_bytes() != content):
            raise MedtrailError(f"{path}: another file has this name: choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in contents.items():
        path.write_bytes(content)
