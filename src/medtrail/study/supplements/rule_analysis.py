"""Choose the rules' window, and sort their errors by kind."""

from collections.abc import Sequence

from sklearn.metrics import f1_score

from medtrail.labels import STATUSES
from medtrail.model.published.context import REACH
from medtrail.model.published.rules import Rules
from medtrail.study.supplements.mentions import Example

WINDOWS = range(12)
MISSING, COMPETING, DISTANCE = ERROR_KINDS = ("missing pattern", "competing indicators", "distance")


def sweep(rules: Rules, train: Sequence[Example]) -> dict[int, list[float]]:
    """Return, for each window, the F of each status."""
    truth = [row.status for row in train]
    return {
        window: f1_score(
            truth, [rules.status(row.context, window) for row in train], labels=STATUSES, average=None, zero_division=0
        ).tolist()
        for window in WINDOWS
    }


def error_kind(rules: Rules, example: Example, window: int) -> str:
    """Say why the rules get an example wrong.

    Competing indicators: a rule for the right status matches, but an earlier one wins. Distance: the right cue lies
    beyond the window, or a narrower window would shut out the wrong one. Otherwise a pattern is missing.
    """
    if any(rule.status == example.status for rule in rules.matching(example.context, window)):
        return COMPETING
    for other in (*WINDOWS, REACH):
        first = next(rules.matching(example.context, other), None)
        if first and first.status == example.status and first.has_indicator:
            return DISTANCE
    return MISSING
