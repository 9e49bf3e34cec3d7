"""The order of Improve: the least certain and rarest cases first."""

from collections import Counter
from math import log

from medtrail.review.project import IMPROVE, VALIDATE, Project

SAMPLED = "sampled"  # in place of a stratum, for a note whose answer a sample wants hidden
_LABEL_WEIGHT, _DRUG_WEIGHT = 0.5, 0.25  # of rarity, beside a doubt of 0 to 1
_UNSURE = 0.5  # the confidence of a model that gives none
_IN_A_SAMPLE = f"""
SELECT subject FROM items WHERE task = '{VALIDATE}' UNION
SELECT other.id FROM samples JOIN items USING (task) JOIN notes AS first ON first.id = subject
    JOIN notes AS other USING (patient_id) WHERE task != '{VALIDATE}'
"""


def add_improve_queue(project: Project) -> None:
    """Queue every note by its most telling mention. Copies of a sentence follow, and then notes with no mention."""
    best = _best_mentions(project)
    copies: Counter[int] = Counter()
    places = {}
    for note, (score, sentence) in sorted(best.items(), key=lambda entry: -entry[1][0]):
        places[note] = 0, copies[sentence], -score
        copies[sentence] += 1
    notes = [note for (note,) in project.run("SELECT id FROM notes ORDER BY id")]
    _store(project, sorted(notes, key=lambda note: places.get(note, (1, 0, 0.0))), set())


def put_samples_last(project: Project) -> None:
    """Move the notes of all samples to the end of the queue, so that nobody meets their answers by chance."""
    sampled = {note for (note,) in project.run(_IN_A_SAMPLE)}
    notes = [note for (note,) in project.run("SELECT subject FROM items WHERE task = ? ORDER BY position", (IMPROVE,))]
    _store(project, sorted(notes, key=sampled.__contains__), sampled)


def _best_mentions(project: Project) -> dict[int, tuple[float, int]]:
    """Return each note's highest score, with a hash of that mention's sentence."""
    labels = _rarity(project, "event || ' ' || reason")
    drugs = _rarity(project, "drug")
    best: dict[int, tuple[float, int]] = {}
    query = "SELECT note, confidence, event || ' ' || reason, drug, sentence FROM mentions"
    for note, confidence, label, drug, sentence in project.run(query):
        doubt = 1 - (_UNSURE if confidence is None else confidence)
        score = doubt + _LABEL_WEIGHT * labels[label] + _DRUG_WEIGHT * drugs[drug]
        if note not in best or score > best[note][0]:
            best[note] = score, hash(sentence)
    return best


def _rarity(project: Project, column: str) -> dict[str, float]:
    """Rate each value from 1, if it occurs once, down to nearly 0, if it is the only one."""
    counts = dict(project.run(f"SELECT {column}, count(*) FROM mentions GROUP BY 1").fetchall())
    scale = log(sum(counts.values()) + 1)
    return {value: 1 - log(count) / scale for value, count in counts.items()}


def _store(project: Project, notes: list[int], sampled: set[int]) -> None:
    project.run("DELETE FROM items WHERE task = ?", (IMPROVE,))
    rows = ((IMPROVE, note, position, SAMPLED if note in sampled else "") for position, note in enumerate(notes, 1))
    project.database.executemany("INSERT INTO items VALUES (?, ?, ?, ?, NULL)", rows)
