"""Run the transformer encoder."""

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


class EncoderModel:
    """Reads each window once, alone and unpadded, so that no other note can change its answer."""

    def __init__(self, manifest: dict[str, Any], contents: dict[str, bytes], device: str = "cpu") -> None:
        self.name: str = manifest["name"]
        self._reach = Reach(**manifest["reach"])
        self._encoder = WordEncoder(Tokenizer.from_buffer(contents[TOKENIZER]))
        self._session = open_session(contents[WEIGHTS], device)

    def decide(self, document: Document, candidates: list[Candidate]) -> list[Decision]:
        """Return a decision for each candidate that is a mention, in order."""
        windows = make_windows(document, candidates, self._reach)
        return [decision for window in windows for decision in decode(window, *self.score(window))]

    def score(self, window: Window) -> tuple[Scores, Scores]:
        """Return a window's label scores and reason pointers."""
        pieces, weights = self._encoder.encode(window.words)
        targets = np.array(window.targets, np.int32)
        inputs = {"pieces": pieces, "weights": weights, "features": feature_matrix(window), "targets": targets}
        scores, pointers = self._session.run(None, inputs)
        return scores, pointers
