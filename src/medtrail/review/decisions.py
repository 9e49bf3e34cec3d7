"""Save a decision, and work out which labels stand for its item."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from medtrail.errors import MedtrailError
from medtrail.review.project import Part, now
from medtrail.review.queues import SHARED, Answer, Queue


class Change(NamedTuple):
    """One mention or episode as the page last saw it, and as it should be. None stands for its absence."""

    key: str
    before: Part | None
    after: Part | None


class ConflictError(MedtrailError):
    """Another tab or person has changed the same mention or episode."""


def decide(queue: Queue, subject: int, changes: Sequence[Change], done: bool | None = None) -> Answer:
    """Apply changes to the latest answer, and finish or reopen it if `done` says so.

    Changes name single parts, so that two tabs add up. One that would overwrite what its tab has not seen is refused.
    """
    form, old = queue.form(subject), queue.answer(subject)
    if any(old.parts.get(change.key) not in (change.before, change.after) for change in changes):
        raise ConflictError("this was changed in another tab, and is now shown as it was saved there; check it again")
    changed = {change.key for change in changes}
    parts = {key: part for key, part in old.parts.items() if key not in changed}
    for key, _, after in changes:
        if after is not None:
            parts[key] = form.checked(key, after, parts)
    if done and not form.is_complete(parts):
        raise ConflictError("some mentions still need a decision")
    new = Answer(parts, form.is_complete(parts) and (old.done if done is None else done))
    revision = _store(queue, subject, old, new, sorted(changed))
    if old.done or new.done:
        if queue.owner != SHARED and (old.done != new.done or not form.agree([old.parts, new.parts])):
            # A settlement weighed the answers as they were. Its decisions stay in the log.
            query = "DELETE FROM answers WHERE task = ? AND subject = ? AND owner = ?"
            queue.project.run(query, (queue.task, subject, SHARED))
        _update_verdict(queue, subject, revision)
    return new


def _store(queue: Queue, subject: int, old: Answer, new: Answer, keys: list[str]) -> int | None:
    place = queue.task, subject, queue.owner
    log = json.dumps([Change(key, old.parts.get(key), new.parts.get(key))._asdict() for key in keys])
    row = *place, queue.reviewer, now(), log, new.done
    revision = queue.project.run("INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
    queue.project.run(
        "INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (task, subject, owner)"
        " DO UPDATE SET parts = excluded.parts, done = excluded.done, revision = excluded.revision",
        (*place, json.dumps(new.parts), new.done, revision),
    )
    return revision


def _update_verdict(queue: Queue, subject: int, revision: int | None) -> None:
    """Until a dispute is settled, the first reviewer's labels stand in for it in the provisional report."""
    project, own = queue.project, list(queue.finished(subject).values())
    query = "SELECT parts FROM answers WHERE task = ? AND subject = ? AND owner = ? AND done"
    if shared := project.value(query, queue.task, subject, SHARED):
        state, parts = "settled" if own else "single", shared
    elif own:
        state = "single" if len(own) == 1 else "agreed" if queue.form(subject).agree(own) else "disputed"
        parts = json.dumps(own[0])
    else:
        project.run("DELETE FROM verdicts WHERE task = ? AND subject = ?", (queue.task, subject))
        return
    project.run("REPLACE INTO verdicts VALUES (?, ?, ?, ?, ?)", (queue.task, subject, state, parts, revision))
