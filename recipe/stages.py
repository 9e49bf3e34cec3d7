"""From labelled notes to the shipped network: two teachers, their answers, and a smaller student."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from tqdm import tqdm

from medtrail.labels import ENDINGS, EVENTS
from medtrail.model.decision import EVENT
from medtrail.training.calibration import calibrate
from medtrail.training.examples import Example
from medtrail.training.fitting import Schedule, fit, predict
from medtrail.training.network import Network
from medtrail.training.packing import Batches, Pack, join
from recipe.material import labelled_pack, transfer_pack
from recipe.pretrained import load_encoder, load_pretrained
from recipe.pruning import prune
from recipe.teaching import taught


@dataclass(frozen=True, slots=True)
class Step:
    """Training, after pruning to so many layers, heads and inner units if `shape` is given."""

    words: int
    learning_rate: float
    shape: tuple[int, int, int] | None = None
    dropout: float = 0.05


# Each teacher starts from so many of the base model's layers. The student is pruned from the first teacher.
TEACHERS = (
    (5, (Step(250_000, 2e-4), Step(4_000_000, 3e-4, (5, 6, 512)))),
    (7, (Step(500_000, 1.5e-4), Step(2_600_000, 2.5e-4, (6, 8, 640)))),
)
STUDENT = Step(3_500_000, 3e-4, (5, 4, 384), dropout=0.0)
POLISH = Step(1_500_000, 1.2e-4, dropout=0.0)  # with the drills mixed in
_LABELLED_WORDS = 4_000_000
_QUESTION_WORDS = 2_000_000  # of labelled windows, and as many of recombined ones
_DRILL_WORDS = 750_000
_BATCH_WORDS = 1000
_LEAN = 0.3  # in log odds


class Stages:
    """Trains from one base model on one device. `scale` multiplies all the work."""

    def __init__(self, base: str, device: torch.device, scale: float = 1.0) -> None:
        self._base, self._device, self._scale = base, device, scale
        self.encoder = load_encoder(base)

    def run(
        self, examples: Sequence[Example], drills: Sequence[Example], texts: Sequence[str], held_out: Pack
    ) -> Network:
        """Return the student, calibrated on `held_out`. It meets the short, plain `drills` last."""
        words = int(_QUESTION_WORDS * self._scale)
        questions = join([labelled_pack(examples, words, seed=5), transfer_pack(examples, texts, words)])
        labelled = self._batches(labelled_pack(examples, int(_LABELLED_WORDS * self._scale)))
        teachers = []
        for layers, steps in TEACHERS:
            network = load_pretrained(self._base, self._device, layers)
            for seed, step in enumerate(steps):
                network = self.train(network, labelled, step, seed)
            calibrate(network, self._batches(held_out))
            teachers.append(network)
        answered = taught(questions, [predict(teacher, self._batches(questions)) for teacher in teachers])
        student = self.train(teachers[0], self._batches(answered), STUDENT)
        student = self.polish(student, answered, drills)
        return self.finish(student, held_out)

    def polish(self, student: Network, answered: Pack, drills: Sequence[Example]) -> Network:
        """Go on training, with the drills among the teachers' answers."""
        mixed = join([answered, labelled_pack(drills, int(_DRILL_WORDS * self._scale))])
        return self.train(student, self._batches(mixed), POLISH, seed=1)

    @torch.no_grad()
    def finish(self, student: Network, held_out: Pack) -> Network:
        """Calibrate, and lean towards endings: F1 is best when a rare class is called at under an even chance."""
        calibrate(student, self._batches(held_out))
        student.labels.bias[[EVENT.start + EVENTS.index(event) for event in ENDINGS]] += _LEAN
        return student

    def train(self, network: Network, batches: Batches, step: Step, seed: int = 0) -> Network:
        """Take one step."""
        step = replace(step, words=int(step.words * self._scale))
        if step.shape:
            network = prune(network, batches, *step.shape)
        schedule = Schedule(step.words, step.learning_rate, _BATCH_WORDS, step.dropout, new_parts_speed=4, seed=seed)
        with tqdm(total=step.words, unit=" words", unit_scale=True, mininterval=10) as bar:
            fit(network, batches, schedule, bar.update)
        return network

    def _batches(self, examples: Pack) -> Batches:
        return Batches(examples, self.encoder, self._device)
