"""Set some patients aside, to measure a trained model on."""

import random
from collections import defaultdict
from collections.abc import Sequence

from medtrail.errors import MedtrailError
from medtrail.model.seen import fingerprint
from medtrail.records import LabelledNote

HELD_OUT_SHARE = 0.2
FEWEST_MENTIONS = 20


def split_by_patient(notes: Sequence[LabelledNote], seed: int = 0) -> tuple[list[LabelledNote], list[LabelledNote]]:
    """Return the notes to train on and those held out. A note with no patient counts as a patient of its own.

    A held-out note whose text also stands among the others is dropped, as a model could have it by heart.
    """
    mentions = sum(len(note.labels) for note in notes)
    if mentions < FEWEST_MENTIONS:
        raise MedtrailError(f"training needs {FEWEST_MENTIONS} labelled mentions or more, and there are {mentions}")
    patients = defaultdict(list)
    for labelled in notes:
        patients[labelled.note.patient_id, "" if labelled.note.patient_id else fingerprint(labelled.note.text)].append(
            labelled
        )
    keys = sorted(patients)
    random.Random(seed).shuffle(keys)
    trained: list[LabelledNote] = []
    held_out: list[LabelledNote] = []
    held = 0
    for key in keys:
        count = sum(len(note.labels) for note in patients[key])
        if held < mentions * HELD_OUT_SHARE and held + count <= mentions / 2:
            held_out += patients[key]
            held += count
        else:
            trained += patients[key]
    texts = {fingerprint(labelled.note.text) for labelled in trained}
    held_out = [labelled for labelled in held_out if fingerprint(labelled.note.text) not in texts]
    if not any(labelled.labels for labelled in held_out):
        raise MedtrailError("training holds some patients out, so it needs labelled mentions of two patients or more")
    return trained, held_out
