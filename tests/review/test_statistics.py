"""Sampling, weighting and kappa, against known values."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import brentq
from scipy.stats import binom

from medtrail.evaluation.figures import estimate
from medtrail.review.agreement import agreement
from medtrail.review.sampling import draw
from medtrail.review.weighting import WeightedSample


def strata_of(*sizes):
    return {f"s{at}": {at * 1000 + n: b"%d" % (at * 1000 + n) for n in range(size)} for at, size in enumerate(sizes)}


def tallies(**cells):
    return [{("t", "", cell): 1} for cell, count in cells.items() for _ in range(count)]


@settings(deadline=None, derandomize=True, max_examples=50)
@given(st.lists(st.integers(0, 80), min_size=1, max_size=5), st.integers(5, 100), st.integers())
def test_a_sample_covers_every_stratum_and_grows_without_loss(sizes, size, seed):
    strata = strata_of(*sizes)
    drawn = draw(strata, size, seed)
    assert len(set(drawn)) == min(size, sum(sizes))
    assert {name for _, name in drawn[:10]} == {name for name, members in strata.items() if members}
    assert set(drawn) <= set(draw(strata, size + 7, seed))
    assert drawn == draw({name: dict(reversed(members.items())) for name, members in strata.items()}, size, seed)


def test_all_members_of_a_stratum_are_equally_likely():
    counts = Counter(subject for seed in range(1000) for subject, _ in draw(strata_of(20), 5, seed))
    assert len(counts) == 20
    assert all(200 < count < 300 for count in counts.values())


def test_figures_are_weighted_by_the_strata():
    labelled = {"yes": tallies(hit=9, extra=1), "no": tallies(missed=1, neither=19)}
    sample = WeightedSample(labelled, {"yes": 100, "no": 900})
    hit, extra, missed, neither = 90, 10, 45, 855
    expected = {
        "sensitivity": hit / (hit + missed),
        "specificity": neither / (neither + extra),
        "ppv": hit / (hit + extra),
        "npv": neither / (neither + missed),
        "f1": 2 * hit / (2 * hit + extra + missed),
    }
    assert {name: sample.values("t", "", name)[0] for name in expected} == pytest.approx(expected)
    assert estimate(sample.values("t", "never seen", "f1")) is None


@pytest.mark.parametrize("hits", [10, 27, 30])
def test_one_stratum_gives_the_mid_p_interval(hits):
    def limit(tail):
        return brentq(lambda p: binom.sf(hits, 30, p) + binom.pmf(hits, 30, p) / 2 - tail, 0, 1)

    found = estimate(WeightedSample({"s": tallies(hit=hits, extra=30 - hits)}, {"s": 500}).values("t", "", "ppv"))
    assert (found.low, found.high) == pytest.approx((limit(0.025), limit(0.975) if hits < 30 else 1), abs=0.015)


def test_intervals_cover_the_truth_when_misses_hide_in_a_thinly_sampled_stratum():
    random, truth, covered = np.random.default_rng(1), 900 / (900 + 180), 0
    for _ in range(100):
        hits, misses = random.binomial(30, 0.9), random.binomial(40, 0.02)
        labelled = {"yes": tallies(hit=hits, extra=30 - hits), "no": tallies(missed=misses, neither=40 - misses)}
        found = estimate(WeightedSample(labelled, {"yes": 1000, "no": 9000}).values("t", "", "sensitivity"))
        covered += found.low <= truth <= found.high
    assert covered >= 92


def test_a_stratum_whose_sample_is_all_errors_leaves_room_above():
    labelled = {"yes": tallies(hit=3), "maybe": tallies(missed=3), "no": tallies(neither=4)}
    found = estimate(WeightedSample(labelled, {"yes": 100, "maybe": 200, "no": 700}).values("t", "", "sensitivity"))
    assert found.low + 0.1 < found.value < found.high - 0.1


def test_kappa():
    ratings = [("yes", "yes")] * 20 + [("yes", "no")] * 5 + [("no", "yes")] * 10 + [("no", "no")] * 15
    found = agreement([[pair] for pair in ratings])
    assert (found.count, found.observed, found.kappa.value) == pytest.approx((50, 0.7, (0.7 - 0.5) / (1 - 0.5)))
    assert 0.1 < found.kappa.low < 0.2 and 0.6 < found.kappa.high < 0.7
    assert agreement([[("yes", "yes")]] * 3).kappa is None
    assert agreement([[], []]) is None
