import tracemalloc
from math import log, sqrt

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from medtrail.study import CEVR, SEVR, NGram, PooledVectors, WordVectors

# Cosines: stop-halt 0.8, halt-quit 0.96, stop-quit 0.6, rash-stop 0, rash-halt -0.6, rash-quit -0.8.
VECTORS = {"stop": [2, 0], "halt": [0.8, 0.6], "quit": [0.6, 0.8], "rash": [0, -1]}
TEXTS = ["stop rash", "halt", "quit"]


def named(transformer, text):
    row = transformer.transform([text]).toarray()[0]
    return {name: value for name, value in zip(transformer.get_feature_names_out(), row, strict=True) if value}


def unit(values):
    length = sqrt(sum(value**2 for value in values.values()))
    return pytest.approx({name: value / length for name, value in values.items()})


def test_sevr_worked_by_hand():
    sevr = SEVR(VECTORS, n_neighbors=1).fit(TEXTS)
    assert list(sevr.get_feature_names_out()) == ["halt", "quit", "rash", "stop", "stop rash"]
    # The nearest to stop is halt, though the nearest to halt is quit: either side makes a link. The nearest to rash
    # is stop, but under 0.5. The bigram has no vector.
    m = [
        [1.0, 0.96, 0, 0.8, 0],
        [0.96, 1.0, 0, 0.0, 0],
        [0.0, 0.00, 1, 0.0, 0],
        [0.8, 0.00, 0, 1.0, 0],
        [0.0, 0.00, 0, 0.0, 1],
    ]
    np.testing.assert_allclose(sevr.similarities_.toarray(), m, atol=1e-6)
    # After v + vM, halt is in all three texts, quit and stop in two, and the rest in one. IDF is 1 + ln(4 / (1 + df)).
    in_two, in_one = 1 + log(4 / 3), 1 + log(2)
    assert named(sevr, "stop rash") == unit(
        {"halt": 0.8, "stop": 2 * in_two, "rash": 2 * in_one, "stop rash": 2 * in_one}
    )
    assert named(sevr, "Halt!") == unit({"halt": 2, "quit": 0.96 * in_two, "stop": 0.8 * in_two})


def test_more_neighbours_add_links():
    assert named(SEVR(VECTORS, n_neighbors=2).fit(TEXTS), "stop").keys() == {"stop", "halt", "quit"}


def test_sevr_without_links_is_ngram():
    assert named(SEVR(VECTORS, n_neighbors=0).fit(TEXTS), "stop rash") == unit(named(NGram().fit(TEXTS), "stop rash"))


def test_sevr_stays_sparse():
    words = [f"w{number}" for number in range(12_000)]
    vectors = WordVectors(words, np.random.default_rng(0).normal(size=(len(words), 8)))
    sevr = SEVR(vectors)
    tracemalloc.start()
    rows = sevr.fit_transform([" ".join(words[at : at + 4]) for at in range(0, len(words), 4)])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sparse.issparse(rows)
    assert len(words) < sevr.similarities_.nnz - rows.shape[1] <= 2 * 2 * len(words)
    assert peak < len(words) ** 2 / 4  # a dense matrix of float32 would take 16 times this


def test_cevr_appends_the_idfs_of_the_clusters_that_occur():
    cevr = CEVR(VECTORS, n_clusters=2).fit(TEXTS)
    ending, rash = (f"cluster #{cevr.clusters_[word]}" for word in ("quit", "rash"))
    row = named(cevr, "halt quit rash")
    assert {name: row.pop(name) for name in (ending, rash)} == unit({ending: 1, rash: 1 + log(2)})
    assert row == unit(named(NGram().fit(TEXTS), "halt quit rash"))


@pytest.mark.parametrize(
    ("pooling", "expected"),
    [
        ("mean", [1, -0.5]),
        ("idf", [2, -(1 + log(1.5))]),
        ("minmax", [2, 0, 0, -1]),
    ],
)
def test_pooling(pooling, expected):
    rows = PooledVectors(VECTORS, pooling=pooling).fit(["stop rash", "stop"]).transform(["stop rash", "unknown"])
    np.testing.assert_allclose(rows[0], np.array(expected) / np.linalg.norm(expected), atol=1e-6)
    assert not rows[1].any()


@pytest.mark.parametrize(
    ("transformer", "grid"),
    [
        (SEVR(VECTORS), {"sevr__n_neighbors": [1, 2]}),
        (CEVR(VECTORS), {"cevr__n_clusters": [2, 3]}),
        (SEVR(), {"sevr__min_similarity": [0.5]}),
        (PooledVectors(VECTORS), {"pooledvectors__pooling": ["mean", "minmax"]}),
    ],
)
def test_each_works_in_a_pipeline_and_a_grid_search(transformer, grid):
    texts, classes = ["stop it", "halt it", "a rash", "the rash"] * 2, [1, 1, 0, 0] * 2
    search = GridSearchCV(make_pipeline(transformer, LinearSVC()), grid, cv=2).fit(texts, classes)
    assert search.predict(["stop", "rash"]).tolist() == [1, 0]


@pytest.mark.parametrize("transformer", [NGram(), SEVR(VECTORS), CEVR(VECTORS, n_clusters=2)])
def test_transforming_learns_nothing(transformer):
    with pytest.raises(NotFittedError):
        clone(transformer).transform(TEXTS)
    fitted = clone(transformer)
    rows = fitted.fit_transform(iter(TEXTS))
    assert named(fitted, "novel words") == {}
    np.testing.assert_allclose(fitted.transform(TEXTS).toarray(), rows.toarray())


def test_gensims_vectors_are_accepted():
    from gensim.models import KeyedVectors

    keyed = KeyedVectors(2)
    keyed.add_vectors(list(VECTORS), list(VECTORS.values()))
    assert named(SEVR(keyed).fit(TEXTS), "stop") == unit(named(SEVR(VECTORS).fit(TEXTS), "stop"))
