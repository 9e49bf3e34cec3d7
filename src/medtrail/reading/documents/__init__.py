"""The text of one document: plain text, RTF, HTML, DOCX or PDF, in a file, a blob or an attachment."""

import gzip
import io
import logging
import re
import zlib
from collections.abc import Callable

from medtrail.reading.documents.markup import html_text, plain_text
from medtrail.reading.files import DOCUMENT_LIMIT, GZIP_MAGIC, decode, read_within, unpacked_size
from medtrail.reading.log import UnreadableError
from medtrail.records import NOTE_LIMIT

TOO_LARGE = f"larger than the limit of {DOCUMENT_LIMIT:,} bytes, once unpacked"
TOO_LONG = f"longer than the limit of {NOTE_LIMIT:,} characters"

_PICTURE_MAGIC = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"GIF8")
_OLD_OFFICE_MAGIC = b"\xd0\xcf\x11\xe0"
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19\ufffd]")
_SAMPLE = 4096  # characters that tell text from binary data


def document_text(data: bytes, kind: str, encoding: str | None, warn: Callable[[str], None]) -> str:
    """Return a document's text. Its content tells its format; `kind` is the extension or media type that it claims."""
    if data.startswith(GZIP_MAGIC):
        data = _unpack(data)
    if b"%PDF-" in data[:1024]:
        return _pdf_text(data, warn)
    if data.startswith(b"PK\x03\x04"):
        return _docx_text(data)
    if data.startswith(_PICTURE_MAGIC) or kind.startswith("image/"):
        raise UnreadableError("a picture, perhaps a scan; it needs OCR first")
    if data.startswith(_OLD_OFFICE_MAGIC):
        raise UnreadableError("an old or password-protected Office file; save it as plain DOCX")
    if kind.endswith(("pdf", "docx", ".document")):
        raise UnreadableError(f"not a {'PDF' if kind.endswith('pdf') else 'DOCX'} file, or a damaged one")
    text = decode(data, encoding)
    sample = text[:_SAMPLE].rstrip("\0")
    if len(_CONTROLS.findall(sample)) > 2 + len(sample) // 20:
        raise UnreadableError("binary data, not text; if it is text, name its encoding with --encoding")
    return html_text(text) if kind.endswith(("html", "htm")) else plain_text(text, fragments=False)


def _unpack(data: bytes) -> bytes:
    try:
        unpacked = read_within(gzip.GzipFile(fileobj=io.BytesIO(data)), DOCUMENT_LIMIT)
    except (OSError, EOFError, zlib.error):
        raise UnreadableError("the gzip data is damaged or cut short") from None
    if unpacked is None:
        raise UnreadableError(TOO_LARGE)
    return unpacked


def _docx_text(data: bytes) -> str:
    import mammoth

    try:
        too_large = unpacked_size(io.BytesIO(data)) > DOCUMENT_LIMIT
        leave_out = mammoth.images.img_element(lambda _: {})
        html = "" if too_large else mammoth.convert_to_html(io.BytesIO(data), convert_image=leave_out).value
    except Exception:  # mammoth lets the errors of zip, XML and its own look-ups through
        raise UnreadableError("not a DOCX file, or a damaged one") from None
    if too_large:
        raise UnreadableError(TOO_LARGE)
    return html_text(html)


def _pdf_text(data: bytes, warn: Callable[[str], None]) -> str:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # its warnings may quote the document
    pages, length, scanned = [], 0, False
    try:
        for page in pypdf.PdfReader(io.BytesIO(data)).pages:
            pages.append(text := page.extract_text())
            scanned |= not text.strip() and len(page.images) > 0
            if (length := length + len(text)) > NOTE_LIMIT:
                break
    except pypdf.errors.FileNotDecryptedError:
        raise UnreadableError("a PDF that needs a password") from None
    except pypdf.errors.LimitReachedError:
        raise UnreadableError("a PDF whose content unpacks to more than the limit") from None
    except Exception:  # a damaged file gives many errors besides pypdf's own
        raise UnreadableError("not a PDF file, or a damaged one") from None
    if not any(text.strip() for text in pages):
        raise UnreadableError("a PDF with no text layer, perhaps a scan; it needs OCR first")
    if scanned:
        warn("some pages of the PDF are pictures with no text layer, and were not read")
    return "\n".join(text.rstrip("\n") for text in pages)
