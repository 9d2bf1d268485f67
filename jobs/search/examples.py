"""The reranker's training pairs: the labelled ones, and what a search among the training questions retrieves."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ...features.core.ragged import look_up
from ...features.core.texts import Texts
from ...steps.row_tables import read_column
from ...steps.shelf import Shelf
from .question_set import QuestionSet, distinct_pairs, pair_keys

_MOST_PAIRS = 600_000
_MOST_QUERIES = 12_000
_BY_WORDS, _BY_VECTOR = 6, 10
# The stored stack's out-of-fold probability is this much of a pair's target. It knows more than the label alone.
_DISTILLED_SHARE = 0.4
_CHANCE_SHARE = 0.1


@dataclass(frozen=True)
class Labelled:
    texts: Texts
    pairs: np.ndarray
    labels: np.ndarray
    targets: np.ndarray

    @classmethod
    def on(cls, shelf: Shelf, rng: np.random.Generator) -> "Labelled":
        """The training rows only. The stored texts also hold the test file's, which are left out."""
        labels = read_column(shelf.path("training:labels")).astype(bool)
        stored = pq.read_table(shelf.path("training:pairs")).slice(0, len(labels))
        pairs = np.column_stack([stored[side].to_numpy() for side in ("first", "second")])
        targets = labels + _DISTILLED_SHARE * (read_column(shelf.path("training:predictions")) - labels)
        rows = np.sort(rng.permutation(len(labels))[:_MOST_PAIRS])
        used, places = np.unique(pairs[rows], return_inverse=True)
        texts: pa.Array = pq.read_table(shelf.path("training:texts")).column(0).take(used).combine_chunks()
        return cls(Texts.of(texts), places.reshape(-1, 2), labels[rows], targets[rows])

    def components(self, rows: np.ndarray | slice) -> np.ndarray:
        """For each text, its part of the graph of these rows."""
        first, second = self.pairs[rows].T
        links = sparse.csr_array((np.ones(len(first)), (first, second)), shape=(len(self.texts),) * 2)
        return connected_components(links, directed=False)[1]

    def among(self, texts: np.ndarray) -> "Labelled":
        """The texts in this mask, and the pairs between them."""
        rows = texts[self.pairs].all(axis=1)
        pairs = (np.cumsum(texts) - 1)[self.pairs[rows]]
        return Labelled(self.texts.take(np.flatnonzero(texts)), pairs, self.labels[rows], self.targets[rows])


def examples(known: Labelled, pool: QuestionSet, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Pairs and their targets. A retrieved pair's is NaN, unless a chain of known duplicates joins it."""
    count, clusters = len(known.texts), known.components(known.labels)
    # Half of the queries have a duplicate to be found.
    with_duplicate = rng.permutation(np.unique(known.pairs[known.labels]))[: _MOST_QUERIES // 2]
    queries = np.union1d(with_duplicate, rng.permutation(count)[: _MOST_QUERIES // 2])
    by_chance = rng.integers(count, size=(int(_CHANCE_SHARE * len(known.pairs)), 2))
    pairs, targets = known.pairs, known.targets
    for found, unjoined in ((pool.candidate_pairs(queries, _BY_WORDS, _BY_VECTOR), np.nan), (by_chance, 0)):
        found = distinct_pairs(found)
        found = found[look_up(np.sort(pair_keys(pairs)), pair_keys(found)) < 0]
        pairs = np.r_[pairs, found]
        targets = np.r_[targets, np.where(clusters[found[:, 0]] == clusters[found[:, 1]], 1, unjoined)]
    return pairs, targets.astype(np.float32)
