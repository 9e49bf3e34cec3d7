"""The files of a folder that may hold notes."""

import os
from collections.abc import Iterator
from pathlib import Path

DOCUMENT_SUFFIXES = frozenset({"", ".txt", ".text", ".md", ".note", ".rtf", ".html", ".htm", ".xhtml", ".docx", ".pdf"})
# These may well be notes, so they are listed as unreadable and not merely skipped.
UNSUPPORTED_SUFFIXES = frozenset(".odt .msg .eml .xml .hl7 .zip .7z .bz2 .xz .zst .tar .tgz .xls .wpd .dcm".split())
SNIFFED_SUFFIXES = frozenset(".doc .png .jpg .jpeg .tif .tiff .gif".split())

_CLUTTER_STARTS = (".", "~$", "_SUCCESS", "__MACOSX", "_committed_", "_started_", "_metadata", "_common_metadata")
_CLUTTER_ENDS = (".ann", ".conf", ".crc", "Thumbs.db", "desktop.ini")


def files_in(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Yield a folder's files and its subfolders', by name, without what systems and editors leave there."""
    if (real := folder.resolve()) in above:  # a link back to a parent
        return
    for name in sorted(os.listdir(folder)):  # noqa: PTH208 - names take far less memory than paths
        if name.startswith(_CLUTTER_STARTS) or name.endswith(_CLUTTER_ENDS):
            continue
        if (path := folder / name).is_dir():
            yield from files_in(path, above | {real})
        else:
            yield path
