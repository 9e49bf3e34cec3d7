"""Word vectors: skip-gram training, clusters and nearest neighbours."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from medtrail.errors import MedtrailError

DIMENSIONS = 200
MOST_WORDS = 50_000_000  # of text to learn from, which is all held in memory
_FEWEST_USES = 5  # of a word, for it to get a vector
_SMALL_TEXT = 50_000  # words; in less than this, few words are used so often


class WordVectors:
    """Words and their vectors, a row each. They are never fitted to a fold, so clones of an estimator share them."""

    def __init__(self, words: Sequence[str], matrix: ArrayLike) -> None:
        self.rows = {word: row for row, word in enumerate(words)}
        self.matrix: NDArray[np.float32] = np.asarray(matrix, np.float32)
        if self.matrix.ndim != 2 or len(self.matrix) != len(words) or not len(words):
            raise ValueError("word vectors need at least one word, and one vector of the same length for each")
        self._clusters: dict[tuple[int, int], dict[str, int]] = {}

    def __sklearn_clone__(self) -> "WordVectors":
        return self

    @classmethod
    def of(cls, vectors: Any) -> "WordVectors":
        """Accept `WordVectors`, a mapping from words to vectors, or gensim's `KeyedVectors`."""
        if isinstance(vectors, cls):
            return vectors
        if isinstance(vectors, Mapping):
            return cls(list(vectors), list(vectors.values()))
        return cls(vectors.index_to_key, vectors.vectors)

    @classmethod
    def learn(cls, sentences: Sequence[Sequence[str]], *, seed: int = 0) -> "WordVectors":
        """Train 200-dimensional skip-gram vectors on lists of words, in one thread so that a seed repeats them."""
        from gensim.models import Word2Vec

        if not any(sentences):
            raise MedtrailError("there is no text to learn word vectors from: give more unlabelled notes")
        fewest = _FEWEST_USES if sum(map(len, sentences)) > _SMALL_TEXT else 1
        return cls.of(Word2Vec(sentences, vector_size=DIMENSIONS, sg=1, min_count=fewest, workers=1, seed=seed).wv)

    def clusters(self, count: int, seed: int = 0) -> dict[str, int]:
        """Return each word's cluster, by k-means++ on the unit vectors. There are no more clusters than words."""
        if (count, seed) not in self._clusters:
            found = KMeans(min(count, len(self.rows)), n_init=1, random_state=seed).fit_predict(normalize(self.matrix))
            self._clusters[count, seed] = dict(zip(self.rows, found.tolist(), strict=True))
        return self._clusters[count, seed]

    def similarities(self, terms: Sequence[str], neighbours: int, least: float) -> sparse.csr_matrix:
        """Return SEVR's sparse matrix M over these terms.

        It has 1 on its diagonal, and the cosine of two terms where either is among the other's nearest `neighbours`
        and that cosine is at least `least`. A term with no vector has only its 1.
        """
        known = np.array([column for column, term in enumerate(terms) if term in self.rows], int)
        identity = sparse.identity(len(terms), format="csr")
        if (count := min(neighbours, len(known) - 1)) < 1:
            return identity
        units = normalize(self.matrix[[self.rows[terms[column]] for column in known]])
        # Among unit vectors the nearest have the highest cosine, and this search works a small block at a time.
        nearest = NearestNeighbors(n_neighbors=count, algorithm="brute").fit(units).kneighbors(return_distance=False)
        pairs = np.column_stack([np.repeat(np.arange(len(known)), count), nearest.ravel()])
        one, other = np.unique(np.sort(pairs), axis=0).T
        cosines = np.einsum("ij,ij->i", units[one], units[other])
        close = cosines >= least
        upper = sparse.csr_matrix((cosines[close], (known[one[close]], known[other[close]])), identity.shape)
        return identity + upper + upper.T
