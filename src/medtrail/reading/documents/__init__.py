"""The text of one document: plain text, RTF, HTML, DOCX or PDF, in a file, a cell or an attachment."""

import gzip
import io
import re
import zlib
from base64 import b64decode
from collections.abc import Callable

from medtrail.reading.documents.docx import docx_text
from medtrail.reading.documents.markup import html_text, is_rtf, plain_text
from medtrail.reading.documents.pdf import pdf_text
from medtrail.reading.files import (
    DOCUMENT_LIMIT,
    GZIP_MAGIC,
    OLD_OFFICE_MAGIC,
    TOO_LARGE,
    ZIP_MAGIC,
    decode,
    read_within,
)
from medtrail.reading.log import UnreadableError

_PICTURE_MAGIC = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"GIF8")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19\ufffd]")
_SAMPLE = 4096  # characters that tell text from binary data
# A blob that was exported as text: in hexadecimal, or as the base64 of PDF, RTF, DOCX, gzip or a scan.
_SPELLED_BLOB = re.compile(r"(?:\\x|0x)(?P<hex>[0-9A-Fa-f]{16,})\Z|JVBERi0|e1xydG|UEsDB|H4sI|iVBORw0|/9j/4")


def document_text(data: bytes, kind: str, encoding: str | None, warn: Callable[[str], None]) -> str:
    """Return a document's text. Its content tells its format; `kind` is the extension or media type that it claims."""
    if data.startswith(GZIP_MAGIC):
        data = _unpack(data)
    if b"%PDF-" in data[:1024]:
        return pdf_text(data, warn)
    if data.startswith(ZIP_MAGIC):
        return docx_text(data)
    if data.startswith(_PICTURE_MAGIC) or kind.startswith("image/"):
        raise UnreadableError("a picture, perhaps a scan; it needs OCR first")
    if data.startswith(OLD_OFFICE_MAGIC):
        raise UnreadableError("an old or password-protected Office file; save it as plain DOCX")
    if kind.endswith(("pdf", "docx", ".document")):
        raise UnreadableError(f"not a {'PDF' if kind.endswith('pdf') else 'DOCX'} file, or a damaged one")
    text = decode(data, encoding)
    sample = text[:_SAMPLE].rstrip("\0")
    if len(_CONTROLS.findall(sample)) > 2 + len(sample) // 20 and not is_rtf(text):
        raise UnreadableError("binary data, not text; if it is text, name its encoding with --encoding")
    return html_text(text) if kind.endswith(("html", "htm")) else plain_text(text, fragments=False)


def spelled_blob(cell: str) -> bytes | None:
    """Return the bytes that a cell spells out, as SQL clients export a blob, or None if it is ordinary text."""
    if cell.startswith("%PDF-"):
        raise UnreadableError("a PDF that was exported as text, which damages it")
    if not (match := _SPELLED_BLOB.match(cell)):
        return None
    try:
        return bytes.fromhex(match["hex"]) if match["hex"] else b64decode(cell)
    except ValueError:
        raise UnreadableError("a blob in hexadecimal or base64 that is damaged or cut short") from None


def _unpack(data: bytes) -> bytes:
    try:
        unpacked = read_within(gzip.GzipFile(fileobj=io.BytesIO(data)), DOCUMENT_LIMIT)
    except (OSError, EOFError, zlib.error):
        raise UnreadableError("the gzip data is damaged or cut short") from None
    if unpacked is None:
        raise UnreadableError(TOO_LARGE)
    return unpacked
