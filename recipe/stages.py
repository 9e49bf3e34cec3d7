"""From labelled notes to a small network: teachers, a transfer set, a student, and its pruned successors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch

from medtrail.training.examples import Example
from medtrail.training.fitting import Schedule, fit
from medtrail.training.network import Network
from medtrail.training.packing import Batches, Pack, join
from recipe.material import labelled_pack, transfer_pack
from recipe.pretrained import load_encoder, load_pretrained
from recipe.pruning import prune
from recipe.teaching import taught

TEACHER = "FacebookAI/roberta-large"
STUDENT = "intfloat/e5-small-v2"
TEACHERS = 3
# Layers, heads and inner units, the millions of words to train on, and the learning rate.
SUCCESSORS = (((8, 6, 768), 40, 4e-4), ((6, 4, 384), 110, 6e-4), ((4, 4, 256), 110, 8e-4), ((3, 4, 256), 50, 8e-4))


@dataclass(frozen=True, slots=True)
class Plan:
    """What to start from, where to train, and what share of the full work to do."""

    teacher: str
    student: str
    device: torch.device
    scale: float = 1.0

    def words(self, millions: float) -> int:
        """Return a scaled number of words."""
        return int(millions * 1e6 * self.scale)


def make_lessons(plan: Plan, examples: Sequence[Example], texts: Sequence[str]) -> list[tuple[Pack, Pack]]:
    """Return, for each teacher, a labelled pack to learn from and a pack for it to answer."""
    return [
        (
            labelled_pack(examples, plan.words(7), seed),
            join(
                [
                    labelled_pack(examples, plan.words(3), -1 - seed),
                    transfer_pack(examples, texts, plan.words(12), seed),
                ]
            ),
        )
        for seed in range(TEACHERS)
    ]


def train_teacher(plan: Plan, labelled: Pack, questions: Pack, seed: int) -> tuple[Network, Pack]:
    """Return a teacher, and its answers. Teachers answer different windows, and the student learns their mean."""
    network, encoder = load_pretrained(plan.teacher, plan.device, seed=seed), load_encoder(plan.teacher)
    schedule = Schedule(len(labelled.words), 2e-5, 6000, new_parts_speed=20, seed=seed)
    fit(network, Batches(labelled, encoder, plan.device), schedule)
    return network, taught(network, Batches(questions, encoder, plan.device))


def train_students(plan: Plan, answers: Sequence[Pack]) -> Iterator[Network]:
    """Yield the whole student, then each smaller one."""
    batches = Batches(join(answers), load_encoder(plan.student), plan.device)
    network = load_pretrained(plan.student, plan.device)
    fit(network, batches, Schedule(plan.words(55), 2.5e-4, 18_000, dropout=0.05, new_parts_speed=4))
    yield network
    for shape, millions, learning_rate in SUCCESSORS:
        network = prune(network, batches, *shape)
        fit(network, batches, Schedule(plan.words(millions), learning_rate, 24_000, dropout=0.0))
        yield network
