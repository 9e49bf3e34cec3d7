"""Put a project's notes or patients into strata, and store a sample of them."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace

from medtrail.errors import MedtrailError
from medtrail.extraction.filters import DrugFilter
from medtrail.records import Mention
from medtrail.review.priority import put_samples_last
from medtrail.review.project import VALIDATE, Design, Part, Project
from medtrail.review.sampling import Members, draw
from medtrail.timeline.episodes import DISCONTINUED, HELD, ONGOING
from medtrail.timeline.patients import fold_mentions

NOTHING, NAMED = "nothing found", "named, with no episode"
# A note or patient belongs to the first that applies.
NOTE_STRATA = ("discontinued", "started", "continuing", "unclassified", NOTHING)
PATIENT_STRATA = (DISCONTINUED, HELD, ONGOING, NAMED, NOTHING)
_DEFAULT_NOTES, _DEFAULT_PATIENTS, _DEFAULT_SEED = 100, 50, 0
_PLACED = "patient_id != '' AND note_date != ''"


def note_stratum(mentions: Sequence[Mention]) -> str:
    """Return the stratum of a note with these mentions."""
    statuses = {mention.status or "unclassified" for mention in mentions}
    return next((name for name in NOTE_STRATA if name in statuses), NOTHING)


def sample_notes(project: Project, size: int | None = None, seed: int | None = None, marks_names: bool = False) -> None:
    """Make sure that the project has a sample of notes. What is not given stays as it was."""
    old = project.designs().get(VALIDATE)
    design = _revised(old or Design(_DEFAULT_NOTES, _DEFAULT_SEED), size, seed)
    design = replace(design, marks_names=design.marks_names or marks_names)
    if design != old:
        strata: dict[str, dict[int, bytes]] = {name: {} for name in NOTE_STRATA}
        for number, stratum, digest in project.run("SELECT id, stratum, digest FROM notes"):
            strata[stratum][number] = digest
        _store(project, VALIDATE, design, strata, {})


def sample_patients(
    project: Project, names: Sequence[str], drugs: DrugFilter, size: int | None = None, seed: int | None = None
) -> None:
    """Make sure that the project has a sample of patients for these drugs. What is not given stays as it was."""
    if not project.value(f"SELECT 1 FROM notes WHERE {_PLACED}"):
        raise MedtrailError(
            "--drug samples patients, and no note of this project has both a patient and a date: "
            "make a new project, with --patient-column and --date-column or with --metadata"
        )
    found = project.run(
        "SELECT drug, drug_class FROM mentions WHERE drug != '' GROUP BY 1, 2 ORDER BY count(*) DESC, 1"
    )
    if not (ingredients := list(dict.fromkeys(drug for drug, family in found if drugs.matches(drug, family)))):
        raise MedtrailError(f"--drug {', '.join(names)}: the model found it in no note of this project")
    designs = project.designs()
    task = next((task for task, one in designs.items() if one.ingredients == ingredients), f"episodes-{len(designs)}")
    fresh = Design(_DEFAULT_PATIENTS, _DEFAULT_SEED, drugs=list(names), ingredients=ingredients)
    if (design := _revised(designs.get(task, fresh), size, seed)) != designs.get(task):
        _store(project, task, design, *_patient_strata(project, ingredients))


def unplaced_notes(project: Project) -> int:
    """Count the notes that a sample of patients leaves out, for want of a patient or a date."""
    return int(project.value(f"SELECT count(*) FROM notes WHERE NOT ({_PLACED})"))


def _revised(design: Design, size: int | None, seed: int | None) -> Design:
    return replace(design, size=size or design.size, seed=design.seed if seed is None else seed)


def _patient_strata(project: Project, ingredients: list[str]) -> tuple[Mapping[str, Members], dict[int, list[Part]]]:
    query = "SELECT patient_id FROM mentions JOIN notes ON id = note WHERE drug IN (SELECT value FROM json_each(?))"
    named = {patient_id for (patient_id,) in project.run(query, (json.dumps(ingredients),))}
    strata: dict[str, dict[int, bytes]] = {name: {} for name in PATIENT_STRATA}
    episodes: dict[int, list[Part]] = defaultdict(list)
    for subject, patient_id in project.run(f"SELECT min(id), patient_id FROM notes WHERE {_PLACED} GROUP BY 2"):
        stratum = NOTHING
        if patient_id in named:
            episodes[subject] = _episodes(project, subject, ingredients)
            statuses = {episode["status"] for episode in episodes[subject]}
            stratum = next((name for name in PATIENT_STRATA if name in statuses), NAMED)
        strata[stratum][subject] = patient_id.encode()
    return strata, episodes


def _episodes(project: Project, subject: int, ingredients: list[str]) -> list[Part]:
    """Fold every drug's mentions, as `timeline` does: a switch or a class word can end this one's episode."""
    mentions = [mention for note in project.notes_of_patient(subject) for mention in project.mentions(note)]
    return [
        {"drug": one.drug, "status": one.status, "reason": one.reason, "end_date": one.end_date}
        for one in fold_mentions(mentions)
        if one.drug in ingredients
    ]


def _store(
    project: Project, task: str, design: Design, strata: Mapping[str, Members], episodes: Mapping[int, list[Part]]
) -> None:
    design = replace(design, strata={name: len(members) for name, members in strata.items() if members})
    if design.size < len(design.strata):
        raise MedtrailError(f"--sample must be at least {len(design.strata)}: one {design.unit} for each stratum")
    drawn = draw(strata, design.size, design.seed)
    begun = {subject for (subject,) in project.run("SELECT subject FROM answers WHERE task = ?", (task,))}
    if lost := begun - {subject for subject, _ in drawn}:
        raise MedtrailError(
            f"this --sample and --seed would drop {len(lost):,} of the {design.unit}s that have been labelled: "
            "keep the seed and choose a larger sample, or make a new project"
        )
    project.run(
        "INSERT INTO samples VALUES (?, ?) ON CONFLICT (task) DO UPDATE SET design = excluded.design",
        (task, json.dumps(asdict(design))),
    )
    project.run("DELETE FROM items WHERE task = ?", (task,))
    for position, (subject, stratum) in enumerate(drawn, 1):
        predicted = json.dumps(episodes[subject]) if design.drugs else None
        project.run("INSERT INTO items VALUES (?, ?, ?, ?, ?)", (task, subject, position, stratum, predicted))
    put_samples_last(project)
