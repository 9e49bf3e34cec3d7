"""Fan and Zhang's ordered rules. The rules themselves, and how to read them, are in rules.toml."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from medtrail import __version__
from medtrail.errors import MedtrailError
from medtrail.labels import STATUSES
from medtrail.model.decision import Decision
from medtrail.model.published.candidates import sure_candidates
from medtrail.model.published.context import NAME, Context
from medtrail.names.candidate import Candidate
from medtrail.text.document import Document

NO_RULE = "unclassified"
_PLAIN = "_"
_MARKS = {"...": f"(?:{_PLAIN} )*", "*": r"(?:\S+ )*", "^": "(?<=^ )", "$": "$"}


@dataclass(frozen=True, slots=True)
class Rule:
    """A pattern as the file writes it, and the status that it gives."""

    status: str
    pattern: str
    regex: re.Pattern[str]

    @property
    def has_indicator(self) -> bool:
        """Whether the pattern asks for any indicator word."""
        return any(character.islower() for character in self.pattern)


class Rules:
    """The indicator words, the rules in their order, and the window that suits them."""

    def __init__(self, toml: str) -> None:
        data = tomllib.loads(toml)
        self.window: int = data["window"]
        self.indicators = {word: name for name, words in data["indicators"].items() for word in words.split()}
        known = {*data["indicators"], NAME, _PLAIN}
        self.rules = [
            _compile(group["status"], pattern, known) for group in data["rules"] for pattern in group["patterns"]
        ]

    def matching(self, context: Context, window: int) -> Iterator[Rule]:
        """Yield the rules that match within a window, in order."""
        near = context.within(window)
        before, after = ([self.indicators.get(word, _PLAIN) for word in side] for side in (near.before, near.after))
        line = " ".join(["", *before, NAME, *after, ""])
        return (rule for rule in self.rules if rule.regex.search(line))

    def status(self, context: Context, window: int) -> str:
        """Return the status of the first rule that matches."""
        return next((rule.status for rule in self.matching(context, window)), NO_RULE)


@cache
def built_in_rules() -> Rules:
    """Return the rules of rules.toml."""
    return Rules(files(__package__).joinpath("rules.toml").read_text("utf-8"))


class RuleModel:
    """Gives each name a status, and no event, reason or confidence."""

    name = f"rules-{__version__}"

    def decide(self, document: Document, candidates: list[Candidate]) -> list[Decision]:
        """Return a decision for each sure candidate, in order."""
        rules = built_in_rules()
        decisions = []
        for name in sure_candidates(document, candidates):
            status = rules.status(Context.of(document, name.first, name.stop), rules.window)
            decisions.append(Decision(name, name.concept.kind, event="", status=status))
        return decisions


def _compile(status: str, pattern: str, known: set[str]) -> Rule:
    if status not in STATUSES:
        raise MedtrailError(f"rule {pattern!r}: the status must be one of {', '.join(STATUSES)}, not {status!r}")
    if unknown := set(re.findall(r"\w+", pattern)) - known:
        raise MedtrailError(f"rule {pattern!r}: {min(unknown)!r} is not an indicator")
    pieces = (
        _MARKS.get(piece) or f"(?:(?:{piece.removesuffix('?')}) ){'?' * piece.endswith('?')}"
        for piece in pattern.split()
    )
    return Rule(status, pattern, re.compile(" " + "".join(pieces)))
