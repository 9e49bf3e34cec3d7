"""`medtrail evaluate`."""

import argparse
import json

from medtrail.cli.model_options import add_model_options, settings_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument(
        "labelled", nargs="+", metavar="LABELLED", help="JSON Lines, brat, Label Studio or a review project"
    )
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    add_model_options(parser)


def run(options: argparse.Namespace) -> int:
    """Print a model's figures on labelled notes."""
    from medtrail.evaluation.summary import as_text, measure, summarise
    from medtrail.extraction.extractor import Extractor
    from medtrail.reading.labelled import read_labelled

    notes = read_labelled(options.labelled)
    extractor = Extractor(settings_from(options))
    summary = summarise(measure(extractor, notes, options.workers))
    mentions = sum(len(note.labels) for note in notes)
    if options.json:
        print(json.dumps({"model": extractor.name, "notes": len(notes), "mentions": mentions, **summary}, indent=2))
    else:
        print(f"{extractor.name} on {len(notes):,} notes with {mentions:,} labelled mentions\n\n{as_text(summary)}")
    return 0
