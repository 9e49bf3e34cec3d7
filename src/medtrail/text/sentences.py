"""Find where sentences start."""

import re

_END = re.compile(r"""[.!?]["')\]”’]?(?:\s+|(?<=[a-z]{3}\.)(?=[A-Z][a-z]))""")
_NEVER_ENDS = re.compile(
    r"\b(?:dr|mrs?|ms|st|vs|prof|approx|vit|fig|pt|e\.g|i\.e|p\.o|i\.v|i\.m|s\.c|q|h|c|e)\.$", re.IGNORECASE
)
_MAY_END = re.compile(r"(?:\b(?:mg|mcg|ml|tabs?|caps?|etc|no|hrs?|cont|inj|incl|[a-z])|\.[a-z])\.$", re.IGNORECASE)
_ITEM_NUMBER = re.compile(r"\(?\d{1,2}\.")


def sentence_starts(text: str, breaks: list[tuple[int, int]]) -> list[int]:
    """Return the offset of each sentence. A line of a list is a sentence, with its number."""
    starts = {0, *(end for start, end in breaks)}
    for match in _END.finditer(text):
        stop, following = match.start() + 1, text[match.end() : match.end() + 1]
        tail = text[max(0, stop - 8) : stop]
        if tail[-2:-1].isdigit():
            if any(start in starts and _ITEM_NUMBER.fullmatch(text, start, stop) for start in range(stop - 4, stop)):
                starts.discard(match.end())
                continue
        elif _NEVER_ENDS.search(tail):
            if not following.isupper() or not re.search(r"(?i)vit\w* [ce]\.$|min [ce]\.$", tail):
                continue
        elif not following.isupper() and _MAY_END.search(tail) and not _ITEM_NUMBER.match(text, match.end()):
            continue
        starts.add(match.end())
    return sorted(starts)
