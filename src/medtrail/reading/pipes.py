"""Standard input and other pipes, which can be read only once."""

import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from medtrail.errors import MedtrailError

STANDARD_INPUT = "-"

_PREFIX = "medtrail-pipe-"
_FOLDER_OF_COPY = re.compile(rf"\A.*?{_PREFIX}\w+[/\\]")


@contextmanager
def as_regular_file(source: str | Path) -> Iterator[Path]:
    """Give a file as it is, and a pipe as a private copy, since a table is read more than once."""
    is_standard = source == STANDARD_INPUT
    if not is_standard and Path(source).is_file():
        yield Path(source)
        return
    with TemporaryDirectory(prefix=_PREFIX) as folder:
        path = Path(folder, "stdin" if is_standard else Path(source).name)
        with path.open("wb") as copy, nullcontext(sys.stdin.buffer) if is_standard else Path(source).open("rb") as pipe:
            shutil.copyfileobj(pipe, copy)
        try:
            yield path
        except MedtrailError as error:
            raise MedtrailError(without_copy_folder(str(error))) from None


def without_copy_folder(place: str) -> str:
    """Name a place in a pipe's copy as a place in the pipe."""
    return _FOLDER_OF_COPY.sub("", place)
