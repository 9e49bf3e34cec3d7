"""What decides a note's rows: all that a worker process needs to load the same extractor."""

from dataclasses import dataclass

DEFAULT_MODEL = "default"
DEVICES = ("cpu", "cuda")


@dataclass(frozen=True, slots=True)
class Settings:
    """A model's name or folder, the user's vocabulary files, and where the model runs."""

    model: str = DEFAULT_MODEL
    vocabulary: tuple[str, ...] = ()
    device: str = "cpu"
