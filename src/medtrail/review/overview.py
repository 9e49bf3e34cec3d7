"""The list of tasks that the page opens with."""

from typing import Any

from medtrail.reading.labelled.review_project import count_checked
from medtrail.review.project import IMPROVE, Project
from medtrail.review.queues import Queue, reviewers


def overview(project: Project, reviewer: str) -> dict[str, Any]:
    """Return each task with a reviewer's progress in it, the newest sample first."""
    samples = [
        {
            "task": task,
            "drugs": design.drugs,
            "progress": Queue(project, task, reviewer).progress(),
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
    }
