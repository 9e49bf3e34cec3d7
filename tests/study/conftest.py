"""A small corpus of fictional notes, made from patterns."""

import json
import random

import pytest

from medtrail.reading.labelled import read_labelled

DRUGS = ("lisinopril", "metformin", "sertraline", "warfarin", "atorvastatin", "gabapentin")
SUPPLEMENTS = ("melatonin", "fish oil", "biotin", "ginkgo", "Ginkgo biloba", "turmeric")
PATTERNS = (
    ("We stopped {} because of a rash", "stop", "adverse_event"),
    ("We stopped {} as it was not helping", "stop", "ineffective"),
    ("She gave up {} over the cost", "stop", "access"),
    ("He discontinued {} some time back", "stop", "unknown"),
    ("She takes {} every morning", "continue", None),
    ("He started {} this week", "start", None),
    ("We recommend {} as an option", "considered", None),
)
ENDS = ("in March", "at home", "per the chart", "says the nurse", "as noted", "at this visit", "per the family")


def make_notes(count, seed=0, prefix="n"):
    rng, notes = random.Random(seed), []
    for number in range(count):
        text, mentions = f"Seen in room {prefix}{number} for review.", []
        for kind, names in (("drug", DRUGS), ("supplement", SUPPLEMENTS)):
            (pattern, event, reason), name = rng.choice(PATTERNS), rng.choice(names)
            start = len(text) + 1 + pattern.index("{")
            text += f" {pattern.format(name)} {rng.choice(ENDS)}."
            mentions.append({"start": start, "end": start + len(name), "kind": kind, "event": event, "reason": reason})
        notes.append({"note_id": f"{prefix}{number}", "text": text, "mentions": mentions})
    return notes


@pytest.fixture(scope="session")
def labelled_file(tmp_path_factory):
    """Write so many labelled notes, and any others that are given, and return the path."""

    def write(count, seed=0, prefix="n", more=()):
        path = tmp_path_factory.mktemp("labelled") / "notes.jsonl"
        path.write_text("".join(json.dumps(note) + "\n" for note in (*make_notes(count, seed, prefix), *more)))
        return path

    return write


@pytest.fixture(scope="session")
def notes(labelled_file):
    return read_labelled(labelled_file(80))
