"""Compare two models on the same notes, by a paired bootstrap."""

from dataclasses import dataclass

from medtrail.evaluation.figures import FIGURES, Estimate, Totals, estimate

_COMPARED = ("mention", "status", "discontinued", "reason")


@dataclass(frozen=True, slots=True)
class Difference:
    """One figure of two models. None stands for n/a."""

    before: Estimate | None
    after: Estimate | None
    gain: Estimate | None


def compare(before: Totals, after: Totals) -> dict[str, Difference]:
    """Return the main figures of both, and the second's gain with its interval."""
    values = {name: (FIGURES[name](before), FIGURES[name](after)) for name in _COMPARED}
    return {name: Difference(estimate(old), estimate(new), estimate(new - old)) for name, (old, new) in values.items()}


def verdict(differences: dict[str, Difference]) -> str:
    """Say whether the new model is worth using: some figure must rise beyond chance, and none fall beyond it."""
    gains = {name: difference.gain for name, difference in differences.items() if difference.gain}
    if worse := [name for name, gain in gains.items() if gain.high < 0]:
        return f"The new model is no better: it is worse on {', '.join(worse)}. Keep the one you have."
    if better := [name for name, gain in gains.items() if gain.low > 0]:
        return f"The new model is better on {', '.join(better)}, and no worse beyond chance on the rest."
    return "The new model is no better, as far as these notes can tell. Keep the one you have, or label more notes."


def as_text(differences: dict[str, Difference], before_name: str) -> str:
    """Lay out a comparison as a table, with the verdict."""
    lines = [f"{'figure':<14}{before_name:>9}{'new':>8}{'gain':>8}  95% interval"]
    for name, difference in differences.items():
        before, after = (f"{found.value:.3f}" if found else "n/a" for found in (difference.before, difference.after))
        gain = difference.gain
        change = f"{gain.value:>+8.3f}  {gain.low:+.3f} to {gain.high:+.3f}" if gain else f"{'n/a':>8}"
        lines.append(f"{name:<14}{before:>9}{after:>8}{change}")
    return "\n".join([*lines, "", verdict(differences)])
