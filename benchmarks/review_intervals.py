"""How often the validation report's intervals hold the true figure: python benchmarks/review_intervals.py LABELLED...

The labelled notes stand for a site's notes, and their labels for its reviewers.
"""

import argparse
from collections import defaultdict
from statistics import mean

from medtrail.evaluation.figures import Estimate
from medtrail.evaluation.tally import Tally
from medtrail.extraction.extractor import Extractor
from medtrail.reading.labelled import read_labelled
from medtrail.review.figures import LAYOUTS, rows_of
from medtrail.review.samples import note_stratum
from medtrail.review.sampling import draw
from medtrail.review.scoring import note_tally
from medtrail.review.weighting import WeightedSample


def figures(tallies: dict[str, list[Tally]], sizes: dict[str, int]) -> dict[str, Estimate]:
    """Return every figure of the report that the tallies give."""
    sample = WeightedSample(tallies, sizes)
    rows = [(layout.title, row) for layout in LAYOUTS["note"] for row in rows_of(layout, sample)]
    return {f"{title}, {row.title}, {name}": one for title, row in rows for name, one in row.estimates.items() if one}


def main() -> None:
    """Print each figure's true value, mean estimate, coverage and mean width."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled", nargs="+")
    parser.add_argument("--sample", type=int, default=100)
    parser.add_argument("--seeds", type=int, default=500)
    options = parser.parse_args()
    extractor, tallies, strata = Extractor(), [], defaultdict(dict)
    for number, labelled in enumerate(read_labelled(options.labelled)):
        mentions = extractor.extract_note(labelled.note)
        tallies.append(note_tally(labelled, mentions))
        strata[note_stratum(mentions)][number] = b"%d" % number
    sizes = {name: len(members) for name, members in strata.items()}
    truth = figures({name: [tallies[number] for number in members] for name, members in strata.items()}, sizes)
    estimates = defaultdict(list)
    for seed in range(options.seeds):
        drawn = defaultdict(list)
        for number, name in draw(strata, options.sample, seed):
            drawn[name].append(tallies[number])
        for name, found in figures(drawn, sizes).items():
            estimates[name].append(found)
    coverage = {name: mean(one.low <= truth[name].value <= one.high for one in estimates[name]) for name in truth}
    for name, true in truth.items():
        value, width = mean(one.value for one in estimates[name]), mean(one.high - one.low for one in estimates[name])
        print(f"{name:<45} true {true.value:.3f}, mean {value:.3f}, covered {coverage[name]:.0%}, width {width:.2f}")
    shares = coverage.values()
    print(f"{len(tallies):,} notes, {len(truth)} figures: {mean(shares):.1%} covered, at least {min(shares):.1%}")


if __name__ == "__main__":
    main()
