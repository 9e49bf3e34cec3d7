"""The text of RTF and HTML."""

import re
from html.parser import HTMLParser

from medtrail.reading.log import UnreadableError

_LINES = frozenset(
    "p h1 h2 h3 h4 h5 h6 ul ol dl table blockquote pre hr "
    "div li dt dd tr caption section article header footer address center html body".split()
)
_HEADINGS = frozenset("h1 h2 h3 h4 h5 h6 hr".split())
_LISTS = frozenset({"ul", "ol", "dl", "table"})
_CELLS = frozenset({"td", "th"})
_HIDDEN = frozenset({"script", "style", "title", "template", "xml"})
_INLINE = frozenset("br span b i u s a em strong font sub sup img tbody thead head meta".split())
_TAGS = "|".join(sorted(_LINES | _CELLS | _HIDDEN | _INLINE))

_RTF_START = re.compile(r"\s*\{\\rtf")
_RTF_ESCAPE = re.compile(r"\\[\\{}]")
_HTML_START = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
_HTML_TAG = re.compile(rf"</(?:{_TAGS})>|<br ?/?>|^\s*<(?:p|div)>", re.IGNORECASE)
_LAYOUT_TAG = re.compile(r"<(?:br|p|div|li|tr)\b", re.IGNORECASE)
_NOT_A_TAG = re.compile(rf"<(?!/?(?:{_TAGS}|o:p)(?:\s*/?>|\s+[\w:-]+=)|!--)", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\r\n\f]+")
CELL_SEPARATOR = " | "


def is_rtf(text: str) -> bool:
    """Tell whether the text is RTF source."""
    return _RTF_START.match(text) is not None


def plain_text(text: str, *, fragments: bool = True) -> str:
    """Return the text of RTF or HTML, and anything else as it is. With `fragments`, a few tags make a text HTML."""
    if is_rtf(text):
        return rtf_text(text)
    if "<" not in text:
        return text
    if _HTML_START.match(text):
        return html_text(text)
    if fragments and _HTML_TAG.search(text):
        # Tags within plain text leave its line breaks, and phrases such as "<normal", meaning what they did.
        is_laid_out = text.lstrip().startswith("<") and _LAYOUT_TAG.search(text, text.find(">"))
        return html_text(_NOT_A_TAG.sub("&lt;", text), keep_lines=not is_laid_out)
    return text


def rtf_text(source: str) -> str:
    """Return the text of an RTF document."""
    from striprtf.striprtf import rtf_to_text

    groups = _RTF_ESCAPE.sub("", source)
    if groups.count("{") > groups.count("}") and "\\bin" not in groups:
        raise UnreadableError("RTF that is cut short")
    try:
        text: str = rtf_to_text(source, errors="replace")
    except Exception:  # striprtf has no error of its own
        raise UnreadableError("damaged RTF") from None
    if not text.strip() and "\\pict" in source:
        raise UnreadableError("RTF with a picture and no text, perhaps a scan")
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # RTF writes an emoji as two halves


def html_text(source: str, *, keep_lines: bool = False) -> str:
    """Return HTML's text as a browser lays it out: a line for each block, item and table row."""
    parser = _HtmlText(keep_lines)
    try:
        parser.feed(_without_unclosed(_without_unclosed(source, "<!--", "-->"), "<", ">"))
        parser.close()
    except AssertionError:  # how html.parser rejects a broken declaration
        raise UnreadableError("damaged HTML") from None
    text = "".join(parser.parts).strip()
    if not text and parser.has_picture:
        raise UnreadableError("a picture and no text, perhaps a scan")
    return text


def _without_unclosed(source: str, opening: str, closing: str) -> str:
    """Make text of openings that nothing closes, each of which html.parser would follow to the end."""
    closed, last, rest = source.rpartition(closing)
    return closed + last + rest.replace(opening, "&lt;" + opening[1:])


class _HtmlText(HTMLParser):
    """Keeps a table row on one line, so that a drug stays beside its status and reason.

    A blank line ends a list, and editors make a paragraph of each item, so paragraphs of one line get none.
    """

    def __init__(self, keep_lines: bool) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.has_picture = False
        self._preformatted = int(keep_lines)
        self._hidden = False
        self._in_cell = False
        self._at_row_start = True
        self._open_lists = 0
        self._paragraph_is_empty = self._paragraph_has_lines = False
        self._gap = ""  # what will separate the next text from the last

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.has_picture |= tag == "img"
        self._hidden = tag in _HIDDEN or (self._hidden and tag != "body")
        self._preformatted += tag == "pre"
        self._open_lists += tag in _LISTS
        if tag == "p":
            self._paragraph_is_empty, self._paragraph_has_lines = True, False
        if tag == "br":
            self._paragraph_has_lines = True
            self._new_line(blank="\n" in self._gap)
        elif tag in _CELLS:
            self._gap = self._gap if self._at_row_start else CELL_SEPARATOR
            self._in_cell = True
        else:
            self._break_at(tag, blank=tag in _HEADINGS)

    def handle_endtag(self, tag: str) -> None:
        self._hidden &= tag not in _HIDDEN
        self._preformatted -= tag == "pre" and self._preformatted > 0
        self._open_lists -= tag in _LISTS and self._open_lists > 0
        ends_block = tag == "p" and (self._paragraph_is_empty or self._paragraph_has_lines)
        self._break_at(tag, blank=ends_block or tag in _LISTS)

    def handle_data(self, data: str) -> None:
        if self._hidden:
            return
        spaced = data if self._preformatted else _SPACES.sub(" ", data.replace("\xa0", " "))
        text = spaced if self._preformatted else spaced.strip(" ")
        if not self._preformatted and spaced.startswith(" "):
            self._gap = self._gap or " "
        if text:
            self.parts += [self._gap, text]
            self._gap = " " if not self._preformatted and spaced.endswith(" ") else ""
            self._at_row_start = self._paragraph_is_empty = False

    def _break_at(self, tag: str, *, blank: bool) -> None:
        if tag in ("tr", "table"):
            self._in_cell, self._at_row_start = False, True
        if tag in _LINES and not (self._in_cell and self._gap == CELL_SEPARATOR):
            self._new_line(blank=blank and not self._open_lists)

    def _new_line(self, *, blank: bool) -> None:
        self._gap = "\n\n" if blank or self._gap == "\n\n" else "\n"
