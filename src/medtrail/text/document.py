"""A note's text, split once for all later stages."""

import re
from bisect import bisect_left, bisect_right

from medtrail.text.lines import line_breaks
from medtrail.text.sections import Heading, find_headings
from medtrail.text.sentences import sentence_starts
from medtrail.text.tokens import tokenize

_ODD_SPACE = re.compile(r"[\xa0\u2000-\u200a\u202f\u3000]")
_NO_HEADING = Heading(0, 0, "", True)


class Document:
    """Tokens, lines, sentences and headings. Methods take token numbers unless they say offset."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words, self.starts, self.ends = tokenize(text)
        if not text.isascii():
            text = _ODD_SPACE.sub(" ", text)
        breaks = line_breaks(text)
        sentences = sentence_starts(text, breaks)
        self.line_starts = {self.token_at(end) for _, end in breaks}
        self.sentence_bounds = sorted({*map(self.token_at, sentences), len(self.words)})
        self.headings = [_NO_HEADING, *find_headings(text, sentences, breaks)]
        self.heading_starts = [self.token_at(heading.start) for heading in self.headings]

    def token_at(self, offset: int) -> int:
        """Return the first token that starts at or after an offset."""
        return bisect_left(self.starts, offset)

    def sentence(self, token: int) -> tuple[int, int]:
        """Return the first token of a token's sentence, and the first of the next."""
        index = bisect_right(self.sentence_bounds, token)
        return self.sentence_bounds[index - 1], self.sentence_bounds[index]

    def heading(self, token: int) -> Heading:
        """Return the heading or lead-in that governs a token."""
        return self.headings[bisect_right(self.heading_starts, token) - 1]

    def quote(self, first: int, stop: int) -> str:
        """Return the text of the tokens `first:stop`, as written."""
        return self.text[self.starts[first] : self.ends[stop - 1]]
