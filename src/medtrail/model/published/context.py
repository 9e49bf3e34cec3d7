"""The words around a name, prepared as Fan and Zhang prepare them."""

from collections.abc import Iterable
from dataclasses import dataclass

from medtrail.text.cues import SHORTHAND
from medtrail.text.document import Document

NAME = "X"  # stands for the name itself: every other word is in lower case
REACH = 60  # tokens each side of a name, where its sentence runs on beyond that

# Stock lists also hold "no", "not", "never", "off", "on", "and", "if" and "was", all of which change a status.
_STOP_WORDS = frozenset(
    """a an the this that these those some any all both each i me my we us our you your he him his she her it its they
    them their who whom which there here of in at as by or also then so very just please been being be do does did
    has have had patient patient's i've i'm she's he's it's we've""".split()
)


@dataclass(frozen=True, slots=True)
class Context:
    """The rest of a name's sentence: abbreviations spelled out, and no stop words, punctuation or digits."""

    before: tuple[str, ...]
    after: tuple[str, ...]

    @classmethod
    def of(cls, document: Document, first: int, stop: int) -> "Context":
        """Return the context of the name at the tokens `first:stop`."""
        opening, closing = sentence_around(document, first, stop)
        return cls(_prepared(document.words[opening:first]), _prepared(document.words[stop:closing]))

    def within(self, window: int) -> "Context":
        """Keep so many words on each side."""
        return Context(self.before[max(0, len(self.before) - window) :], self.after[:window])


def sentence_around(document: Document, first: int, stop: int) -> tuple[int, int]:
    """Return the tokens of a name's sentence that are within reach of it."""
    opening, closing = document.sentence(first)[0], document.sentence(stop - 1)[1]
    return max(opening, first - REACH), min(closing, stop + REACH)


def _prepared(tokens: Iterable[str]) -> tuple[str, ...]:
    words = ("not" if token.endswith("n't") else SHORTHAND.get(token, token) for token in tokens)
    return tuple(word for word in words if word[:1].isalpha() and word not in _STOP_WORDS)
