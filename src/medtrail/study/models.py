"""Train the papers' learners on a user's labels, and save them as models that `extract` and `evaluate` run."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from itertools import chain
from pathlib import Path

from medtrail.errors import MedtrailError
from medtrail.model.folder import write_folder
from medtrail.model.seen import SEEN, fingerprint, seen_file
from medtrail.records import LabelledNote, Note
from medtrail.study import require_study

METHODS = ("sevr", "maxent")


def train_method(method: str, notes: Sequence[LabelledNote], folder: Path, unlabelled: Iterable[Note] = ()) -> None:
    """Train `sevr` or `maxent`, and save it in a folder. SEVR's word vectors also learn from `unlabelled`."""
    if method not in METHODS:
        raise MedtrailError(f"the method must be one of {', '.join(METHODS)}, not {method!r}")
    require_study()
    from medtrail.model.published import maxent, sevr
    from medtrail.study.fitting import fit_maxent, fit_sevr
    from medtrail.study.plan import steady

    with steady():
        if method == "sevr":
            file, saved = sevr.WEIGHTS, fit_sevr(notes, chain((item.note for item in notes), unlabelled))
        else:
            file, saved = maxent.WEIGHTS, fit_maxent(notes)
    weights = json.dumps(saved, default=asdict, separators=(",", ":")).encode()
    seen = seen_file(fingerprint(item.note.text) for item in notes)
    name = f"{method}-{hashlib.sha256(weights).hexdigest()[:8]}"
    write_folder(folder, {"name": name, "method": method}, {file: weights, SEEN: seen})
