import pytest

from medtrail.model.published.rules import built_in_rules
from medtrail.names.finder import NameFinder
from medtrail.names.lexicon import Lexicon
from medtrail.records import Label, LabelledNote, Note
from medtrail.study.supplements.learners import FEATURE_SETS
from medtrail.study.supplements.mentions import PAPER_SUPPLEMENTS, examples_of
from medtrail.study.supplements.rule_analysis import error_kind
from medtrail.study.supplements.tables import status_figures

FINDER = NameFinder()


def example(marked, event="continue"):
    start, end = marked.index("["), marked.index("]") - 1
    note = Note(marked.replace("[", "").replace("]", ""))
    return examples_of([LabelledNote(note, (Label(start, end, "supplement", event),))], ["supplement"], FINDER)[0]


def test_the_papers_supplements_are_the_vocabularys_ingredients():
    assert len(PAPER_SUPPLEMENTS) == 25
    assert set(PAPER_SUPPLEMENTS) <= Lexicon().concepts.keys()


def test_spellings_count_as_one_supplement():
    assert example("Takes [CoQ10] daily.").name == example("Takes [ubiquinone].").name == "coenzyme q10"


@pytest.mark.parametrize(
    ("number", "expected"),
    [
        (1, ["She", "never", "d/c'd", "the", "2", "ginkgo", "tablets."]),
        (2, ["never", "discontinue", "X", "tablet"]),
        (4, ["never discontinue", "discontinue X", "X tablet"]),
        (7, ["never", "discontinue"]),
    ],
)
def test_feature_sets(number, expected):
    assert FEATURE_SETS[number][1](example("She never d/c'd the 2 [ginkgo] tablets."), 0) == expected


def test_indicators_have_a_side_and_a_distance_within_the_window():
    row = example("Never quit nightly [ginkgo] until surgery, resumed later.")
    plain, with_distance = (set(FEATURE_SETS[number][1](row, 2)) for number in (5, 8))
    assert with_distance - plain == {"dose<", "dose<1", "stop<", "stop<2"}


@pytest.mark.parametrize(
    ("marked", "event", "kind"),
    [
        ("She binned the [ginkgo].", "stop", "missing pattern"),
        ("Told to quit [ginkgo] but continues.", "continue", "competing indicators"),
        ("Stopped zinc, kava, biotin, valerian, garlic, [ginkgo].", "stop", "distance"),
    ],
)
def test_rule_errors_by_kind(marked, event, kind):
    row = example(marked, event)
    assert built_in_rules().status(row.context, 3) != row.status
    assert error_kind(built_in_rules(), row, 3) == kind


def test_a_missed_name_counts_against_its_status():
    figures = status_figures(
        [example("[kava]", event) for event in ("stop", "stop", "start")], ["discontinued", "", "started"]
    )
    assert figures["discontinued"] == pytest.approx((1, 1 / 2, 2 / 3, 2))
    assert figures["mean"] == pytest.approx((1, 3 / 4, 5 / 6, 3))
