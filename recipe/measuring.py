"""Measure networks before they are exported, with the product's own figures."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor

from medtrail.details.rows import make_rows
from medtrail.evaluation.figures import Totals, figures
from medtrail.evaluation.tally import tally_note
from medtrail.model.decision import decode
from medtrail.model.windows import Reach
from medtrail.names.finder import NameFinder
from medtrail.records import LabelledNote, Note
from medtrail.text.document import Document
from medtrail.training.examples import make_examples
from medtrail.training.packing import pack
from recipe.corpus import TrainingNote


class TestSet:
    """Wholly labelled notes, packed once for any number of networks."""

    def __init__(self, notes: Sequence[TrainingNote], reach: Reach) -> None:
        finder = NameFinder()
        self._notes = [LabelledNote(Note(note.text), tuple(note.whole.labels)) for note in notes if note.whole]
        self._examples = [make_examples(note.text, [note.whole], finder, reach) for note in notes if note.whole]
        self.pack = pack([example for examples in self._examples for example in examples])

    def totals(self, scores: Tensor) -> Totals:
        """Count what is right, given the scores of the pack's targets."""
        rows = iter(scores.cpu().numpy())
        tallies = []
        for labelled, examples in zip(self._notes, self._examples, strict=True):
            decisions = []
            for window in (example.window for example in examples):
                no_pointers = np.zeros((len(window.targets), 2, len(window.words)), np.float32)
                decisions += decode(window, np.array([next(rows) for _ in window.targets]), no_pointers)
            tallies.append(
                tally_note(labelled, make_rows(labelled.note, Document(labelled.note.text), decisions, 0, ""))
            )
        return Totals(tallies)

    def describe(self, scores: Tensor) -> str:
        """Return the headline figures on one line."""
        found = list(figures(self.totals(scores)).items())[:7]
        return "  ".join(f"{name} {figure.value:.3f}" for name, figure in found if figure)
