"""Run the transformer encoder."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from medtrail.model.decision import Decision, Scores, decode
from medtrail.model.encoding import WordEncoder, feature_matrix
from medtrail.model.runtime import open_session
from medtrail.model.windows import Reach, Window, make_windows
from medtrail.names.candidate import Candidate
from medtrail.text.document import Document

WEIGHTS = "encoder.onnx"
TOKENIZER = "tokenizer.json"
_OUTPUTS = ["scores", "pointers"]
_REMEMBERED = 4096  # windows, about 30 MB


class EncoderModel:
    """Reads each window once, alone and unpadded, so that no other note can change its answer."""

    def __init__(self, manifest: dict[str, Any], contents: dict[str, bytes], device: str = "cpu") -> None:
        self.name: str = manifest["name"]
        self._reach = Reach(**manifest["reach"])
        self._encoder = WordEncoder(Tokenizer.from_buffer(contents[TOKENIZER]))
        self._session = open_session(contents[WEIGHTS], device)
        # Notes copy passages forward. The key is all that the encoder reads, so a hit changes no answer.
        self.remembered = lru_cache(maxsize=_REMEMBERED)(self._run)

    def decide(self, document: Document, candidates: list[Candidate]) -> list[Decision]:
        """Return a decision for each candidate that is a mention, in order."""
        windows = make_windows(document, candidates, self._reach)
        return [decision for window in windows for decision in decode(window, *self.score(window))]

    def score(self, window: Window) -> tuple[Scores, Scores]:
        """Return a window's label scores and reason pointers."""
        return self.remembered(tuple(window.words), tuple(window.features), window.section, tuple(window.targets))

    def _run(
        self, words: Sequence[str], features: Sequence[tuple[int, int]], section: str, targets: Sequence[int]
    ) -> tuple[Scores, Scores]:
        pieces, weights = self._encoder.encode(words)
        matrix = feature_matrix(words, features, section)
        inputs = {"pieces": pieces, "weights": weights, "features": matrix, "targets": np.array(targets, np.int32)}
        scores, pointers = self._session.run(_OUTPUTS, inputs)
        return scores, pointers
