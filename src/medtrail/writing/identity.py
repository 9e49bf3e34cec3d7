"""What decides a run's rows: enough to tell whether saved work belongs to it, and to say how an output was made."""

import hashlib
import json
import platform
from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import Any

from medtrail import __version__
from medtrail.extraction.extractor import Extractor
from medtrail.extraction.settings import DEFAULT_MODEL
from medtrail.model.folder import MANIFEST, SHIPPED
from medtrail.reading.notes import NoteStream
from medtrail.records import Note
from medtrail.writing.journal import INPUTS

_LIBRARIES = ("onnxruntime", "onnxruntime-gpu", "tokenizers")


def versions_of(extractor: Extractor) -> dict[str, str]:
    """Return the versions of the program and its model, and checksums of the model and the user's vocabulary."""
    settings = extractor.settings
    manifest = (SHIPPED if settings.model == DEFAULT_MODEL else Path(settings.model)) / MANIFEST
    versions = {
        "medtrail": __version__,
        "model": extractor.name,
        "model_sha256": checksum([manifest]) if manifest.is_file() else "",  # it holds the other files' checksums
        "vocabulary_sha256": checksum([Path(name) for name in settings.vocabulary]) if settings.vocabulary else "",
        "python": platform.python_version(),
        **{name: _installed(name) for name in _LIBRARIES},
    }
    return {name: version for name, version in versions.items() if version}


def identity_of(versions: dict[str, str], notes: NoteStream, choices: Any) -> dict[str, str]:
    """Return what a run must share with the one that it resumes, under the names that a refusal gives."""
    parts = {
        INPUTS: [list(map(_described, notes.sources)), asdict(notes.options) | {"metadata": None}],
        "options": choices,
        "model": [versions["model"], versions.get("model_sha256")],
        "vocabulary": versions.get("vocabulary_sha256"),
        "version of medtrail": __version__,
    }
    return {name: hashlib.sha256(json.dumps(part, sort_keys=True).encode()).hexdigest() for name, part in parts.items()}


def checksum(paths: list[Path]) -> str:
    """Return one digest of the contents of some files, and of the files in some folders."""
    whole = hashlib.sha256()
    for path in paths:
        for member in filter(Path.is_file, sorted(path.rglob("*")) if path.is_dir() else [path]):
            with member.open("rb") as file:
                while data := file.read(1 << 20):
                    whole.update(data)
    return whole.hexdigest()


def _described(source: object) -> Any:
    """A first, quick test of an input. The journal then compares the notes themselves."""
    if not isinstance(source, str | Path):
        return "text" if isinstance(source, Note) else repr(source)
    if (path := Path(source)).is_file():
        return str(path.resolve()), path.stat().st_size
    return str(path.resolve()) if path.is_dir() else "a pipe"


def _installed(library: str) -> str:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return ""
