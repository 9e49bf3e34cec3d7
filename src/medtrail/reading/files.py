"""Open a file, gzipped or not, as bytes or as text, within the limits on its size."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from medtrail.errors import MedtrailError
from medtrail.records import NOTE_LIMIT

ROW_LIMIT = 5 * NOTE_LIMIT  # characters; a row may hold its note as markup or base64
DOCUMENT_LIMIT = 200_000_000  # bytes of one document, once unpacked
WHOLE_FILE_LIMIT = 2_000_000_000  # bytes of a workbook or a single JSON value, once unpacked
TOO_LARGE = f"larger than the limit of {DOCUMENT_LIMIT:,} bytes, once unpacked"
TOO_LONG = f"longer than the limit of {NOTE_LIMIT:,} characters"

GZIP_MAGIC = b"\x1f\x8b"
ZIP_MAGIC = b"PK\x03\x04"
OLD_OFFICE_MAGIC = b"\xd0\xcf\x11\xe0"

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_BLOCK = 1 << 16


def suffix_of(path: Path) -> str:
    """Return the lower-case extension that tells the format: `.csv` for `NOTES.CSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def encoding_of(data: bytes) -> str:
    """Tell which of the encodings of English-language exports `data` is in."""
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    return found["encoding"] or "utf-8"


def decode(data: bytes, encoding: str | None = None) -> str:
    """Return bytes as text, with their line ends as they are and no byte-order mark."""
    return data.decode(encoding or encoding_of(data), "replace").removeprefix("\ufeff")


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Open a file, unpacking it on the way if it is gzipped."""
    try:
        with path.open("rb") as file:
            yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if file.peek(2).startswith(GZIP_MAGIC) else file
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise MedtrailError(f"{path}: the gzip data is damaged or cut short") from None


def read_within(stream: IO[bytes] | gzip.GzipFile, limit: int) -> bytes | None:
    """Return the rest of a stream, or None if it is longer than `limit`."""
    blocks, size = [], 0
    while size <= limit and (block := stream.read(_BLOCK)):
        blocks.append(block)
        size += len(block)
    return b"".join(blocks) if size <= limit else None


def unpacked_size(archive: IO[bytes]) -> int:
    """Return the size of a zip archive's members. `zipfile` unpacks no more than they declare."""
    with zipfile.ZipFile(archive) as members:
        return sum(member.file_size for member in members.infolist())


def file_encoding(path: Path) -> str:
    """Tell a file's encoding from its first stretch that is not plain ASCII."""
    with open_bytes(path) as file:
        while block := file.read(_BLOCK):
            if not block.isascii() or b"\0" in block[:2]:
                return encoding_of(block + file.read(_BLOCK))
    return "utf-8"


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    """Yield a text file's lines, with their line ends as they are."""
    with open_bytes(path) as file, io.TextIOWrapper(file, encoding, "replace", newline="") as text:
        line, number = text.readline(ROW_LIMIT).removeprefix("\ufeff"), 1
        while line:
            if len(line) >= ROW_LIMIT - 1:
                raise MedtrailError(f"{path}, line {number}: longer than the limit of {ROW_LIMIT:,} characters")
            yield line
            line, number = text.readline(ROW_LIMIT), number + 1
