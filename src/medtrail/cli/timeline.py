"""`medtrail timeline`."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from medtrail.cli.progress import with_progress
from medtrail.cli.timeline_inputs import Inputs, add_timeline_options, warn
from medtrail.errors import MedtrailError

if TYPE_CHECKING:
    from medtrail.writing.athena import ConceptIds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT", help=".csv, .jsonl, .parquet or .xlsx"
    )
    parser.add_argument("--orders", type=Path, metavar="FILE", help="compare with orders: patient, drug, start, end")
    parser.add_argument(
        "--format", type=str.lower, choices=("episodes", "omop"), default="episodes", help="omop writes DRUG_EXPOSURE"
    )
    parser.add_argument("--athena", metavar="DIR", help="a download from Athena, for OMOP's concept ids")
    add_timeline_options(parser)


def run(options: argparse.Namespace) -> int:
    """Write the episodes."""
    from medtrail.timeline.orders import Orders
    from medtrail.timeline.output import write_timeline
    from medtrail.writing.files import check_output
    from medtrail.writing.tables import table_format

    inputs = Inputs(options, [options.orders])
    table_format(options.output)
    check_output(options.output, inputs.paths)
    drugs, concepts = inputs.drug_filter(), _concepts(options)
    orders = Orders(options.orders, inputs.lexicon, inputs.read_options) if options.orders else None
    with inputs.load() as loader:
        patients = with_progress(loader.store.patients(options.workers), "patients")
        summary = write_timeline(options.output, patients, drugs, orders, concepts)
    warn(orders.warnings if orders else ())
    for line in summary:
        print(f"medtrail: {line}", file=sys.stderr)
    return inputs.exit_status


def _concepts(options: argparse.Namespace) -> "ConceptIds | None":
    from medtrail.writing.athena import concept_ids_from

    if options.format != "omop":
        if options.athena:
            raise MedtrailError("--athena goes with --format omop")
        return None
    concepts = concept_ids_from(options.athena, options.vocabulary)
    if not concepts.known:
        warn(["every drug_concept_id is 0: give a download from Athena with --athena"])
    return concepts
