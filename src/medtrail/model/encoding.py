"""Turn a window into the encoder's input arrays."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from medtrail.model.features import FEATURE, FEATURES
from medtrail.model.windows import Window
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


@dataclass(frozen=True, slots=True)
class Encoded:
    """One window's inputs. A word takes one position, as the weighted sum of its word pieces."""

    pieces: NDArray[np.int32]  # positions x PIECES
    weights: NDArray[np.float32]  # positions x PIECES, zero where a word has fewer pieces
    features: NDArray[np.float32]  # positions x features, one where a feature holds
    targets: NDArray[np.int32]


class WindowEncoder:
    """Encodes windows with one model's tokenizer."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        self._word = lru_cache(maxsize=100_000)(self._encode_word)

    def encode(self, window: Window) -> Encoded:
        """Return the arrays of a window."""
        rows = np.frombuffer(b"".join(map(self._word, window.words)), np.float32).reshape(len(window.words), -1)
        features = np.zeros((len(rows), len(FEATURES)), np.float32)
        features[np.arange(len(rows))[:, None], rows[:, 2 * PIECES :].astype(np.intp)] = 1
        if window.features:
            features[tuple(zip(*window.features, strict=True))] = 1
        features[:, FEATURE[f"section {window.section}"]] = 1
        features[:, 0] = 0
        return Encoded(
            rows[:, :PIECES].astype(np.int32),
            rows[:, PIECES : 2 * PIECES].copy(),
            features,
            np.array(window.targets, np.int32),
        )

    def _encode_word(self, word: str) -> bytes:
        """Return a word's pieces, their weights, and its two features, packed for quick joining."""
        spelled = SHORTHAND.get(word) or next((name for shape, name in _STAND_INS if shape.fullmatch(word)), word)
        spelled = (spelled.replace(".", "") or spelled)[:60].encode(errors="replace").decode()
        # The empty word opens each window, and stands for the tokenizer's own opening mark.
        pieces = self.tokenizer.encode(" " + spelled, add_special_tokens=False).ids if word else []
        pieces = pieces or self.tokenizer.encode("").ids[:1]
        pieces = pieces if len(pieces) <= PIECES else [*pieces[: PIECES - 2], *pieces[-2:]]
        padding = [0] * (PIECES - len(pieces))
        weights = [len(pieces) ** -0.5] * len(pieces)
        features = [FEATURE.get(f"cue {CUE_OF.get(word)}", 0), FEATURE["shorthand"] * (word in SHORTHAND)]
        return np.array([*pieces, *padding, *weights, *padding, *features], np.float32).tobytes()
