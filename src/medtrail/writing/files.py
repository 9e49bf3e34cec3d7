"""Make output appear whole or not at all, and never in an input's place."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from medtrail.errors import MedtrailError


def check_output(path: Path, inputs: Iterable[str | Path] = (), *, folder: bool = False, ours: bool = False) -> None:
    """Refuse an output that cannot be written, or that is or holds an input. Call this before the work starts.

    Whatever already lies in an input folder is an input, unless the caller knows it for an earlier output: `ours`.
    """
    parent = path.resolve().parent
    if not parent.is_dir():
        raise MedtrailError(f"{path}: cannot write the output: there is no folder {parent}")
    if not os.access(parent, os.W_OK):
        raise MedtrailError(f"{path}: cannot write the output: no permission to write in {parent}")
    if not path.exists():
        return
    for source in filter(Path.exists, map(Path, inputs)):
        if source.samefile(path) or source.resolve().is_relative_to(path.resolve()):
            raise MedtrailError(f"{path}: the output would overwrite the input {source}: choose another name")
        if not ours and any(
            place.is_relative_to(source.resolve()) for place in (path.resolve(), path.parent.resolve())
        ):
            raise MedtrailError(f"{path}: the output would overwrite a part of the input {source}: choose another name")
    if not (path.is_dir() if folder else path.is_file()):
        raise MedtrailError(f"{path}: cannot write the output: this is not a {'folder' if folder else 'regular file'}")


@contextmanager
def staged(path: Path, within: Path | None = None, outdated: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield a private path at which to make a file or folder, and move it to `path` if the block succeeds.

    Whatever else the block makes beside that path moves too, after it, in the order of the names.
    The private folder is made in `within`, by default beside `path`. The files in `outdated` describe what is being
    replaced, and are deleted first, so that they never lie beside the new output.
    """
    target = path.resolve()
    with naming(path):
        private = Path(tempfile.mkdtemp(prefix=".medtrail-", dir=within or target.parent))
        try:
            made = private / "new" / target.name
            made.parent.mkdir()
            yield made
            sources = sorted(made.parent.iterdir(), key=lambda source: (source != made, source.name))
            for source in sources:
                _settle(source, target.with_name(source.name))
            for old in outdated:
                old.unlink(missing_ok=True)
            for source in sources:
                destination = target.with_name(source.name)
                if source.is_dir() and destination.is_dir():
                    destination.rename(private / f"old-{source.name}")
                source.replace(destination)
        finally:
            shutil.rmtree(private, ignore_errors=True)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the output's name on an error that names no file, as that of a full disk does not."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        if error.filename and ".medtrail-" not in str(error.filename):
            raise
        cause = os.strerror(error.errno) if error.errno else type(error).__name__
        raise MedtrailError(f"{path}: cannot write the output: {cause}") from None


def _settle(source: Path, destination: Path) -> None:
    """Get a file onto the disk, with the permissions of the one that it replaces."""
    if source.is_file():
        with source.open("r+b") as file:
            os.fsync(file.fileno())
    if destination.exists():
        shutil.copymode(destination, source)
