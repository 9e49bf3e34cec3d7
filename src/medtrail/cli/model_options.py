"""The options of every command that runs a model."""

import argparse

from medtrail.extraction.settings import DEFAULT_MODEL, DEVICES, Settings


def add_model_options(parser: argparse.ArgumentParser) -> None:
    """Add `--model`, `--vocabulary`, `--workers` and `--device`."""
    group = parser.add_argument_group("model")
    group.add_argument(
        "--model", default=DEFAULT_MODEL, metavar="NAME_OR_DIR", help="default, rules, keywords, or a model's folder"
    )
    group.add_argument(
        "--vocabulary",
        action="append",
        default=[],
        metavar="FILE",
        help="more names: a CSV, or an RxNorm or Athena download; may be repeated",
    )
    group.add_argument("--workers", type=positive, metavar="N", help="processes (default: one for each core)")
    group.add_argument("--device", choices=DEVICES, default="cpu", help="cuda needs onnxruntime-gpu")


def settings_from(options: argparse.Namespace) -> Settings:
    """Return the settings that the options name."""
    return Settings(options.model, tuple(options.vocabulary), options.device)


def positive(text: str) -> int:
    """Parse a whole number above zero."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
