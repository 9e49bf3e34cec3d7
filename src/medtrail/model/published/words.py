"""Lemmas and n-grams."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

_SYMBOLS = re.compile(r"[\W_]+")


@lru_cache(maxsize=200_000)
def lemma(token: str) -> str:
    """Return a token's dictionary form, in lower case and without symbols. That of a punctuation mark is empty."""
    import simplemma

    word = _SYMBOLS.sub("", token)
    return word and _SYMBOLS.sub("", simplemma.lemmatize(word, "en").lower())


def lemmas(tokens: Iterable[str]) -> list[str]:
    """Return the lemmas of the tokens that are words or numbers."""
    return list(filter(None, map(lemma, tokens)))


def ngrams(words: Sequence[str], *lengths: int) -> list[str]:
    """Return each run of words that has one of the lengths."""
    return [" ".join(run) for length in lengths for run in zip(*(words[skip:] for skip in range(length)), strict=False)]
