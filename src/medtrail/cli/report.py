"""`medtrail report`."""

import argparse
import sys
from pathlib import Path

from medtrail.cli.progress import with_progress
from medtrail.cli.timeline_inputs import Inputs, add_timeline_options, warn
from medtrail.errors import MedtrailError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT.html", help="its CSV tables go in OUT_tables/"
    )
    parser.add_argument("--cohort", type=Path, metavar="FILE", help="only the patients whose ids this file lists")
    parser.add_argument(
        "--patients", action="store_true", help="a CONFIDENTIAL page, with every count and each patient's timeline"
    )
    parser.add_argument(
        "--interactions",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="more pairs: a table with the columns supplement, drug and effect",
    )
    add_timeline_options(parser)


def run(options: argparse.Namespace) -> int:
    """Write the page and its tables."""
    from medtrail.report.cohort import read_cohort
    from medtrail.report.interactions import Interactions
    from medtrail.report.page import Context, check_report_output, tables_folder, write_report
    from medtrail.report.survey import survey

    inputs = Inputs(options, [options.cohort, *options.interactions])
    check_report_output(options.output, inputs.paths)
    cohort = read_cohort(options.cohort, options.patient_column) if options.cohort else None
    interactions, drugs = Interactions(inputs.lexicon, options.interactions), inputs.drug_filter()
    warn(interactions.warnings)
    with inputs.load(cohort, all_sentences=options.patients) as loader:
        if cohort and not loader.store.has_patients():
            raise MedtrailError(f"{options.cohort}: none of its ids is a patient of the notes; 007 is not 7")
        patients = with_progress(loader.store.patients(1 if options.patients else options.workers), "patients")
        result = survey(patients, interactions, drugs, confidential=options.patients)
        context = Context(loader.coverage, options.drug, cohort is not None, loader.store.models())
    write_report(options.output, result, context)
    if cohort and (missing := len(cohort) - result.patients_read):
        warn([f"{options.cohort}: {missing:,} of its {len(cohort):,} patients have no note in the input"])
    if not loader.coverage.knows_all_notes:
        warn(["no run record lies beside the mentions, so patients and follow-up without a drug name are missing"])
    if result.findings.is_empty and not options.patients:
        warn(["the cohort is too small to show; --patients gives a confidential page with every count"])
    kind = "the CONFIDENTIAL page " if options.patients else ""
    print(f"medtrail: wrote {kind}{options.output} and {tables_folder(options.output)}/", file=sys.stderr)
    return inputs.exit_status
