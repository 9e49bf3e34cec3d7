"""The report's statistics, against SciPy's."""

from collections import Counter
from random import Random

import pytest
from scipy import stats

from medtrail.report.statistics import Share, kaplan_meier


@pytest.mark.filterwarnings("ignore:The confidence interval is undefined")
@pytest.mark.parametrize("seed", range(20))
def test_kaplan_meier(seed):
    random = Random(seed)
    stops, censored = ([random.randint(0, 60) for _ in range(random.randint(low, 80))] for low in (1, 0))
    reference = stats.ecdf(stats.CensoredData(stops, right=censored)).sf
    interval = reference.confidence_interval(method="log-log")
    steps = kaplan_meier(Counter(stops), Counter(censored))
    assert [step.day for step in steps] == sorted(set(stops))
    for step in steps:
        assert step.survival == pytest.approx(reference.evaluate(step.day))
        if step.survival:
            assert step.low == pytest.approx(interval.low.evaluate(step.day))
            assert step.high == pytest.approx(interval.high.evaluate(step.day))


@pytest.mark.parametrize(("count", "total"), [(0, 11), (11, 11), (15, 40), (1, 1), (700, 90_000)])
def test_wilson(count, total):
    expected = stats.binomtest(count, total).proportion_ci(method="wilson")
    assert Share(count, total).interval == pytest.approx(tuple(expected), abs=1e-9)
