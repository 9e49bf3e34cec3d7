"""The text of a Word document."""

import io

from medtrail.reading.documents.markup import html_text
from medtrail.reading.files import DOCUMENT_LIMIT, TOO_LARGE, unpacked_size
from medtrail.reading.log import UnreadableError


def docx_text(data: bytes) -> str:
    """Return the body as Word saves it as text, with a line for each paragraph. Tracked changes count as accepted."""
    try:
        html = _as_html(data) if unpacked_size(io.BytesIO(data)) <= DOCUMENT_LIMIT else None
    except Exception:  # mammoth lets the errors of zip, XML and its own look-ups through
        raise UnreadableError("not a DOCX file, or a damaged one") from None
    if html is None:
        raise UnreadableError(TOO_LARGE)
    return html_text(html, keep_lines=True)


def _as_html(data: bytes) -> str:
    import mammoth

    result = mammoth.convert_to_html(
        io.BytesIO(data),
        convert_image=mammoth.images.img_element(lambda _: {}),
        ignore_empty_paragraphs=False,
        include_embedded_style_map=False,
    )
    return str(result.value)
