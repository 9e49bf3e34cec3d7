"""The list of tasks that the page opens with."""

import getpass
from typing import Any

from medtrail.reading.labelled.review_project import count_checked
from medtrail.review.export import disputed_notes
from medtrail.review.project import IMPROVE, Project
from medtrail.review.queues import SHARED, Queue, reviewers

_FINISHED = "SELECT owner, count(*) FROM answers WHERE task = ? AND done AND owner != ? GROUP BY owner"


def likely_reviewer(project: Project) -> str:
    """Return whoever decided last, so that their progress shows after a restart, or else the user's login."""
    try:
        return project.value("SELECT reviewer FROM decisions ORDER BY id DESC") or getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "reviewer"


def overview(project: Project, reviewer: str) -> dict[str, Any]:
    """Return each task with a reviewer's progress in it, the newest sample first."""
    samples = [
        {
            "task": task,
            "drugs": design.drugs,
            "progress": Queue(project, task, reviewer).progress(),
            "finished": dict(project.run(_FINISHED, (task, SHARED)).fetchall()),
            "differences": Queue(project, task, reviewer, settling=True).progress(),
        }
        for task, design in reversed(project.designs().items())
    ]
    return {
        "model": project.facts["model"],
        "reviewers": reviewers(project),
        "samples": samples,
        "improved": Queue(project, IMPROVE, reviewer).progress(),
        "checked": count_checked(project.database),
        "disputed": disputed_notes(project),
    }
