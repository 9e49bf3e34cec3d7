"""Liu et al.'s sentence representations, as scikit-learn transformers.

Each takes texts, and reads them as runs of letters and digits in lower case. `vectors` may be `WordVectors`, a
mapping from words to vectors or gensim's `KeyedVectors`; with none, `fit` learns them from its own texts.
"""

import re
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.validation import check_is_fitted

from medtrail.model.published.words import ngrams
from medtrail.study.vectors import WordVectors

POOLINGS = ("mean", "idf", "minmax")
_WORD = re.compile(r"\w+")


class _FromTexts(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class NGram(_FromTexts):
    """TF-IDF of the unigrams and bigrams that occur in at least `min_df` texts, with rows of length 1."""

    def __init__(self, *, min_df: int = 1) -> None:
        self.min_df = min_df

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        """Learn the vocabulary and the IDFs."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str], y: object = None) -> sparse.csr_matrix:
        """Fit, and return the texts' rows."""
        self.counter_ = CountVectorizer(analyzer=_unigrams_and_bigrams, min_df=self.min_df)
        counts = self.counter_.fit_transform(texts := _listed(X))
        self._fit_enrichment(texts)
        self.tfidf_ = TfidfTransformer()
        return self.tfidf_.fit_transform(self._enrich(counts))

    def transform(self, X: Iterable[str]) -> sparse.csr_matrix:
        """Return a sparse row for each text."""
        check_is_fitted(self)
        return self.tfidf_.transform(self._enrich(self.counter_.transform(X)))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Return the n-gram of each column."""
        check_is_fitted(self)
        return np.asarray(self.counter_.get_feature_names_out())

    def _fit_enrichment(self, texts: list[str]) -> None:
        """Learn what `_enrich` needs, once the vocabulary is known."""

    def _enrich(self, counts: sparse.csr_matrix) -> sparse.csr_matrix:
        return counts


class SEVR(NGram):
    """Semantically enriched vectors: NGram's counts v become `v + vM` before TF-IDF weighting.

    M, which is `similarities_` after fitting, is sparse. It links each word of the vocabulary to its `n_neighbors`
    nearest and back, by their cosine where that is at least `min_similarity`.
    """

    def __init__(
        self,
        vectors: Any = None,
        *,
        n_neighbors: int = 2,
        min_similarity: float = 0.5,
        min_df: int = 1,
        random_state: int = 0,
    ) -> None:
        super().__init__(min_df=min_df)
        self.vectors = vectors
        self.n_neighbors = n_neighbors
        self.min_similarity = min_similarity
        self.random_state = random_state

    def _fit_enrichment(self, texts: list[str]) -> None:
        vectors = _given_or_learned(self.vectors, texts, self.random_state)
        terms = self.counter_.get_feature_names_out()
        self.similarities_ = vectors.similarities(terms, self.n_neighbors, self.min_similarity)

    def _enrich(self, counts: sparse.csr_matrix) -> sparse.csr_matrix:
        return counts + counts @ self.similarities_


class CEVR(_FromTexts):
    """Cluster-enriched vectors: NGram, then the IDF of each word cluster that occurs. Each part has length 1."""

    def __init__(self, vectors: Any = None, *, n_clusters: int = 500, min_df: int = 1, random_state: int = 0) -> None:
        self.vectors = vectors
        self.n_clusters = n_clusters
        self.min_df = min_df
        self.random_state = random_state

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        """Cluster the words, and learn the vocabulary and the IDFs."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str], y: object = None) -> sparse.csr_matrix:
        """Fit, and return the texts' rows."""
        vectors = _given_or_learned(self.vectors, texts := _listed(X), self.random_state)
        self.clusters_ = vectors.clusters(self.n_clusters, self.random_state)
        self.cluster_counter_ = CountVectorizer(analyzer=list, vocabulary=range(self.n_clusters), binary=True)
        self.ngram_, self.cluster_tfidf_ = NGram(min_df=self.min_df), TfidfTransformer()
        parts = [self.ngram_.fit_transform(texts), self.cluster_tfidf_.fit_transform(self._occurring(texts))]
        return sparse.hstack(parts, "csr")

    def transform(self, X: Iterable[str]) -> sparse.csr_matrix:
        """Return a sparse row for each text."""
        check_is_fitted(self)
        parts = [self.ngram_.transform(texts := _listed(X)), self.cluster_tfidf_.transform(self._occurring(texts))]
        return sparse.hstack(parts, "csr")

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Return the n-gram or the cluster of each column."""
        check_is_fitted(self)
        return np.append(self.ngram_.get_feature_names_out(), [f"cluster #{n}" for n in range(self.n_clusters)])

    def _occurring(self, texts: list[str]) -> sparse.csr_matrix:
        clusters = self.clusters_
        return self.cluster_counter_.transform(
            [clusters[word] for word in _words(text) if word in clusters] for text in texts
        )


class PooledVectors(_FromTexts):
    """The `mean` of a text's word vectors, their `idf`-weighted mean, or their maximum joined with their minimum
    (`minmax`), scaled to length 1. A text with no known word gets zeros."""

    def __init__(self, vectors: Any = None, *, pooling: str = "mean", random_state: int = 0) -> None:
        self.vectors = vectors
        self.pooling = pooling
        self.random_state = random_state

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        """Learn the IDFs, where the pooling needs them."""
        if self.pooling not in POOLINGS:
            raise ValueError(f"pooling must be one of {', '.join(POOLINGS)}, not {self.pooling!r}")
        self.vectors_ = _given_or_learned(self.vectors, texts := _listed(X), self.random_state)
        self.weights_ = TfidfVectorizer(analyzer=_words, vocabulary=self.vectors_.rows, use_idf=self.pooling == "idf")
        self.weights_.fit(texts)
        return self

    def transform(self, X: Iterable[str]) -> NDArray[np.float64]:
        """Return a dense row for each text."""
        check_is_fitted(self)
        weights, matrix = self.weights_.transform(X), self.vectors_.matrix
        if self.pooling != "minmax":
            return np.asarray(normalize(weights @ matrix))
        pooled = np.zeros((weights.shape[0], 2, matrix.shape[1]))
        for row, words in zip(pooled, np.split(weights.indices, weights.indptr[1:-1]), strict=True):
            if len(words):
                row[:] = (own := matrix[words]).max(0), own.min(0)
        return np.asarray(normalize(pooled.reshape(len(pooled), -1), copy=False))


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _unigrams_and_bigrams(text: str) -> list[str]:
    return ngrams(_words(text), 1, 2)


def _listed(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise ValueError("expected several texts, not one string: put it in a list")
    return list(texts)


def _given_or_learned(vectors: Any, texts: list[str], seed: int) -> WordVectors:
    return WordVectors.learn(list(map(_words, texts)), seed=seed) if vectors is None else WordVectors.of(vectors)
