"""The files of a folder that may hold notes."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

_CLUTTER_STARTS = (".", "~$", "_SUCCESS", "__MACOSX", "_committed_", "_started_", "_metadata", "_common_metadata")
_CLUTTER_ENDS = (".ann", ".conf", ".crc", "Thumbs.db", "desktop.ini")


def files_in(folder: Path, ignored: Collection[Path] = ()) -> Iterator[Path]:
    """Yield a folder's files and its subfolders', by name, without what systems and editors leave there.

    `ignored` holds the resolved paths of files and folders to pass over.
    """
    real = folder.resolve()
    ignored_names = {path.name for path in ignored if path.parent == real}
    for name in sorted(os.listdir(folder)):  # noqa: PTH208 - names take far less memory than paths
        if name.startswith(_CLUTTER_STARTS) or name.endswith(_CLUTTER_ENDS) or name in ignored_names:
            continue
        if not (path := folder / name).is_dir():
            yield path
        elif path.resolve() not in (above := {*ignored, real}):  # a link may lead back to a parent
            yield from files_in(path, above)
