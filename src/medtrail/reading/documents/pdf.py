"""The text layer of a PDF."""

import io
import logging
from collections.abc import Callable

from medtrail.reading.log import UnreadableError
from medtrail.records import NOTE_LIMIT


def pdf_text(data: bytes, warn: Callable[[str], None]) -> str:
    """Return the pages' text, one after another."""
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
