"""Fictional, model-labelled passages written for this project, in the labelled-notes format."""

from importlib.resources import files
from pathlib import Path

from medtrail.reading.labelled import read_labelled
from medtrail.records import LabelledNote


def read_passages() -> list[LabelledNote]:
    """Return all the passages."""
    return read_labelled(sorted(Path(str(files(__package__))).glob("*.jsonl")))
