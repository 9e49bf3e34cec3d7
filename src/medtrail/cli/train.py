"""`medtrail train`."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from medtrail.cli.model_options import add_model_options, settings_from
from medtrail.errors import MedtrailError, require_extra
from medtrail.extraction.settings import DEFAULT_MODEL


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument(
        "labelled", nargs="+", metavar="LABELLED", help="a review project, JSON Lines, brat or Label Studio"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL_DIR", help="the new model's folder")
    parser.add_argument(
        "--method",
        choices=("encoder", "sevr", "maxent"),
        default="encoder",
        help="go on from the encoder that --model names (default), or fit a published method",
    )
    parser.add_argument(
        "--unlabelled", action="append", default=[], metavar="NOTES", help="more text for sevr's word vectors"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="for the split and the encoder (default: 0)")
    add_model_options(parser)


def run(options: argparse.Namespace) -> int:
    """Train on most of the patients, and compare the old and the new model on the rest."""
    from medtrail.evaluation.comparison import as_text, compare
    from medtrail.evaluation.summary import measure
    from medtrail.extraction.extractor import Extractor
    from medtrail.model.folder import is_replaceable
    from medtrail.model.loading import model_folder
    from medtrail.reading.labelled import read_labelled
    from medtrail.reading.notes import read_notes
    from medtrail.study import require_study
    from medtrail.training.splitting import split_by_patient
    from medtrail.writing.files import check_output, staged

    if options.method == "encoder":
        require_extra("train", "torch", "onnx")
    else:
        require_study()
    output, settings = options.output, settings_from(options)
    check_output(output, [*options.labelled, *options.unlabelled, *options.vocabulary, options.model], folder=True)
    if not is_replaceable(output):
        raise MedtrailError(f"{output}: this folder holds files that are no part of a model: choose another name")
    notes, held_out = split_by_patient(read_labelled(options.labelled), options.seed)
    before = Extractor(settings)
    counts = [sum(len(labelled.labels) for labelled in part) for part in (notes, held_out)]
    print(f"medtrail: training on {counts[0]:,} mentions, with {counts[1]:,} held out", file=sys.stderr)
    with staged(output) as folder:
        if options.method == "encoder":
            from medtrail.training.adaptation import adapt

            adapt(model_folder(settings.model), notes, held_out, folder, before.finder, options.seed)
        else:
            from medtrail.study.models import train_method

            train_method(options.method, notes, folder, read_notes(options.unlabelled) if options.unlabelled else ())
    after = Extractor(replace(settings, model=str(output)))
    differences = compare(*(measure(extractor, held_out, options.workers) for extractor in (before, after)))
    print(f"On the {len(held_out):,} held-out notes, with {counts[1]:,} mentions:\n")
    print(as_text(differences, "shipped" if settings.model == DEFAULT_MODEL else "base"))
    print(f"It is saved in {output}: run it with --model.")
    return 0
