"""Find the line breaks that the writer meant, whether the export wrapped the text or flattened it."""

import re

_NEWLINE = re.compile(r"[\n\r\f\v\u2028\u2029]\s*")
_SPACES = re.compile(r"[ \t]{2,}|\t")
LIST_MARK = re.compile(r"[-*•·▪●◦#>–]|\(?\d{1,2}[.)](?!\d)|\[[ xX]?\]")
_HEADING_AHEAD = re.compile(r"[A-Z][A-Za-z/&]*(?: [A-Za-z/&]+){0,2}:")
_OPEN_END = re.compile(
    r"(?:[a-z]-|[,(/]|\b(?:the|an|and|or|of|to|for|with|from|by|was|were|is|are|has|had|been|be|her|his|because|due"
    r"|will|that|which|but|in|at|not))$",
    re.IGNORECASE,
)
_WORD = re.compile(r"\S{0,40}")
_WRAP_WIDTHS = range(28, 141)
_FLAT_LINE = 200


def line_breaks(text: str) -> list[tuple[int, int]]:
    """Return the runs of white space that end a line on purpose, in order."""
    gaps = _gaps(text)
    ends = [start for start, _ in gaps] + [len(text)]
    lengths = [end - start for start, end in zip([0] + [end for _, end in gaps], ends, strict=True)]
    return [gap for index, gap in enumerate(gaps) if not _is_wrap(text, gap, lengths, index)]


def is_blank_line(gap: str) -> bool:
    """Tell whether a run of white space ends a paragraph."""
    return gap.count("\n") > 1 or gap.count("\r") > 1 or (len(gap) > 3 and "\n" not in gap)


def _gaps(text: str) -> list[tuple[int, int]]:
    """List line breaks, and the runs of spaces that stand for them in flattened text."""
    newlines = [match.span() for match in _NEWLINE.finditer(text)]
    gaps = []
    position = 0
    for start, end in [*newlines, (len(text), len(text))]:
        if not newlines or start - position > _FLAT_LINE:
            gaps += [run.span() for run in _SPACES.finditer(text, position, start) if run.end() < start]
        gaps.append((start, end))
        position = end
    return gaps[:-1]


def _is_wrap(text: str, gap: tuple[int, int], lengths: list[int], index: int) -> bool:
    start, end = gap
    tail = text[max(0, start - 12) : start].rstrip()
    if tail.endswith((".", ":")) or is_blank_line(text[start:end]) or LIST_MARK.match(text, end):
        return False
    if _OPEN_END.search(tail):
        return True
    if _HEADING_AHEAD.match(text, end):
        return False
    following = _WORD.findall(text, end, end + 40)[0]
    if following[:1].isdigit() and not _NEWLINE.match(text, start):
        return True  # a column of doses, not a new line
    nearby = lengths[max(0, index - 3) : index + 4]
    width = max(nearby)
    if width not in _WRAP_WIDTHS or lengths[index] + len(following) + 3 < width:
        return False
    # The longest item of a list also looks full, so a capital needs other full lines around it.
    return following[:1].islower() or following.isupper() or sum(length > width - 12 for length in nearby) > 2
