"""Slice (Jain et al., 2019), on dense vectors.

A question's shortlist holds the tags whose mean vectors are nearest. A tag's classifier learns from its own rows, and
from its hardest negatives only: the other rows that have it on their shortlist.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from threading import Lock
from typing import Any

import numpy as np

from ...features.core.columns import Numbers
from ...steps.row_tables import chunks
from ...steps.step import Call
from . import arrays
from .linear import fit_dense
from .matrices import NO_TAG, Matrix, Shortlist, dense_pair_products, matrix_of, rows_of, unit_vectors
from .vectors import read_vectors

_NEAREST = 64
# A very frequent tag has so many subjects that its mean is near to none of them.
_ALWAYS_LISTED = 32
_COST, _PASSES = 0.5, 5
# Up to about here, comparing with every vector is quicker than a graph.
_MOST_COMPARED = 30_000
_ROWS_AT_ONCE = 256


class Neighbours:
    """The nearest among some unit vectors."""

    def __init__(self, vectors: np.ndarray, stored_graph: np.ndarray | None = None) -> None:
        self._vectors, self._graph, self._lock = vectors, None, Lock()
        if len(vectors) > _MOST_COMPARED:
            from usearch.index import Index

            self._graph = Index(ndim=vectors.shape[1], metric="cos", dtype="i8", expansion_search=2 * _NEAREST)
            if stored_graph is None:
                self._graph.add(np.arange(len(vectors), dtype=np.uint64), vectors, threads=1)
            else:
                self._graph.load(stored_graph.tobytes())

    def stored_graph(self) -> np.ndarray:
        return np.frombuffer(b"" if self._graph is None else self._graph.save() or b"", np.uint8)

    def __call__(self, queries: np.ndarray, count: int) -> np.ndarray:
        """For each query, the vectors' numbers. NO_TAG fills up where there are too few."""
        parts = chunks(0, len(queries), _ROWS_AT_ONCE)
        return np.concatenate([self._nearest(queries[rows], count) for rows in parts])

    def _nearest(self, queries: np.ndarray, count: int) -> np.ndarray:
        if self._graph is None:
            return Shortlist.of_dense(queries @ self._vectors.T, count).tags
        with self._lock:
            found: Any = self._graph.search(queries, count, threads=1)
        nearest = np.full((len(queries), count), NO_TAG, np.int32)
        if len(queries) == 1:
            nearest[0, : len(found.keys)] = found.keys
            return nearest
        return np.where(np.arange(count) < found.counts[:, None], found.keys.astype(np.int32), nearest)


@dataclass(frozen=True)
class Slice:
    centre: np.ndarray
    """What all questions share, which is taken from each vector."""
    means: np.ndarray
    weights: np.ndarray
    biases: np.ndarray
    frequent: np.ndarray
    graph: np.ndarray

    @classmethod
    def fit(cls, vectors: np.ndarray, labels: Matrix, progress: Callable[[float], None] = lambda _: None) -> "Slice":
        # In random order, as the solver needs them.
        tagged = np.random.default_rng(0).permutation(np.flatnonzero(np.diff(labels.indptr)))
        vectors, labels = vectors[tagged].astype(np.float32), labels[tagged]
        centre, counts = vectors.mean(axis=0), labels.sum(axis=0)
        vectors = unit_vectors(vectors - centre)
        means = unit_vectors(labels.T @ vectors)
        frequent = np.argsort(-counts, kind="stable")[:_ALWAYS_LISTED].astype(np.int32)
        graph = Neighbours(means).stored_graph()
        model = cls(centre, means, np.zeros_like(means), np.full(len(means), -1, np.float32), frequent, graph)
        # 1 marks a hard negative, and more than that a positive.
        examples = (model._listed(vectors) + 2 * labels).T.tocsr()
        for tag in np.flatnonzero(counts):
            own = slice(*examples.indptr[tag : tag + 2])
            is_positive = examples.data[own] > 1
            model.weights[tag], model.biases[tag] = fit_dense(
                vectors, examples.indices[own], is_positive, _COST, _PASSES
            )
            if tag % 1024 == 1023:
                progress(tag / len(counts))
        return model

    def search(self, vectors: np.ndarray, length: int) -> Shortlist:
        listed = self._listed(self._centred(vectors))
        scores = self.scores(vectors, rows_of(listed), listed.indices)
        return Shortlist.of(listed.indptr, listed.indices, scores["slice"] + scores["slice_mean"], length)

    def scores(self, vectors: np.ndarray, rows: np.ndarray, tags: np.ndarray) -> Numbers:
        """The classifier's margin, and the cosine with the tag's mean."""
        centred = self._centred(vectors)
        return {
            "slice": dense_pair_products(centred, rows, self.weights, tags) + self.biases[tags],
            "slice_mean": dense_pair_products(centred, rows, self.means, tags),
        }

    def _centred(self, vectors: np.ndarray) -> np.ndarray:
        return unit_vectors(vectors - self.centre)

    def _listed(self, centred: np.ndarray) -> Matrix:
        tags = np.hstack([self._neighbours(centred, _NEAREST), np.tile(self.frequent, (len(centred), 1))])
        return matrix_of(np.nonzero(tags != NO_TAG)[0], tags[tags != NO_TAG], None, (len(tags), len(self.means)))

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours(self.means, self.graph)


def slice_step(call: Call) -> None:
    labels = arrays.load(call.inputs["labels"])["labels"]
    model = Slice.fit(read_vectors(call, "vectors"), labels, call.progress)
    arrays.save(call.output, {field.name: getattr(model, field.name) for field in fields(model)})
