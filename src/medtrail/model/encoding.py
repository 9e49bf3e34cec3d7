"""Turn a window into the encoder's input arrays."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from medtrail.model.features import FEATURE, FEATURES
from medtrail.text.cues import CUE_OF, SHORTHAND

PIECES = 4
_STAND_INS = (
    (re.compile(r"\d+[/-]\d+[/-]\d+|\[\*\*[\d/-]+\*\*\]"), "date"),
    (re.compile(r"\[\*\*.*|__+|\*\*+"), "x"),
    (re.compile(r"--+|==+|[•·▪●◦]"), "-"),
    (re.compile(r"(?:19|20)\d\d"), "2010"),  # which year says nothing without the note's date
    (re.compile(r"\d+[.,]\d+"), "5"),
    (re.compile(r"\d{3,}"), "100"),
    (re.compile(r"[a-z]+n't"), "not"),
)
_LONGEST_WORD = 60
_WORD_FEATURES = {
    word: [
        FEATURE[name]
        for name in (f"cue {CUE_OF.get(word)}", "shorthand" if word in SHORTHAND else "")
        if name in FEATURE
    ]
    for word in (*CUE_OF, *SHORTHAND)
}


class WordEncoder:
    """Gives each word one position, as the weighted sum of its word pieces."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        self._word = lru_cache(maxsize=100_000)(self._encode_word)

    def encode(self, words: Sequence[str]) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """Return pieces and their weights (words x PIECES). A weight is zero where a word has fewer pieces."""
        rows = np.frombuffer(b"".join(map(self._word, words)), np.float32).reshape(len(words), 2 * PIECES)
        return rows[:, :PIECES].astype(np.int32), rows[:, PIECES:].copy()

    def _encode_word(self, word: str) -> bytes:
        """Return a word's pieces and weights, packed for quick joining."""
        spelled = SHORTHAND.get(word) or next((name for shape, name in _STAND_INS if shape.fullmatch(word)), word)
        spelled = (spelled.replace(".", "") or spelled)[:_LONGEST_WORD].encode(errors="replace").decode()
        # The empty word opens each window, and stands for the tokenizer's own opening mark.
        pieces = self.tokenizer.encode(" " + spelled, add_special_tokens=False).ids if word else []
        pieces = pieces or self.tokenizer.encode("").ids[:1]
        pieces = pieces if len(pieces) <= PIECES else [*pieces[: PIECES - 2], *pieces[-2:]]
        padding = [0] * (PIECES - len(pieces))
        return np.array([*pieces, *padding, *[len(pieces) ** -0.5] * len(pieces), *padding], np.float32).tobytes()


def feature_matrix(words: Sequence[str], features: Sequence[tuple[int, int]], section: str) -> NDArray[np.uint8]:
    """Return a window's positions x features, with a one where a feature holds."""
    width = len(FEATURES)
    flat = bytearray(width * len(words))
    flat[FEATURE[f"section {section}"] :: width] = b"\1" * len(words)
    for position, feature in features:
        flat[position * width + feature] = 1
    for position, word in enumerate(words):
        if word in _WORD_FEATURES:
            for feature in _WORD_FEATURES[word]:
                flat[position * width + feature] = 1
    return np.frombuffer(flat, np.uint8).reshape(-1, width)
