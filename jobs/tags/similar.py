"""The tags of the training questions whose vectors are nearest. They tell most about tags with several subjects."""

from pathlib import Path

import numpy as np

from ...steps.row_tables import chunks
from ...steps.step import Call
from . import arrays
from .matrices import Matrix, Shortlist, unit_vectors
from .vectors import read_vectors

# A question is compared with every remembered one, so their number bounds the time.
_MOST_REMEMBERED = 60_000
_NEAREST, _ROWS_AT_ONCE = 40, 256
_SHARPNESS = {"nearest_votes": 20, "wider_votes": 6}


class SimilarQuestions:
    def __init__(self, file: Path, tags: int) -> None:
        stored = arrays.load(file)
        self._centre, self._vectors, self._labels = (
            stored["centre"],
            stored["vectors"].astype(np.float32),
            stored["labels"],
        )
        self._labels.resize(len(self._vectors), tags)

    def votes(self, vectors: np.ndarray) -> tuple[dict[str, Matrix], np.ndarray]:
        """Each tag's share of the neighbours, by two ways of weighing them, and the nearest one's cosine."""
        centred, count = unit_vectors(vectors - self._centre), len(self._vectors)
        spans = chunks(0, len(centred), _ROWS_AT_ONCE)
        nearest = Shortlist.stacked([Shortlist.of_dense(centred[rows] @ self._vectors.T, _NEAREST) for rows in spans])
        votes = {}
        for name, sharpness in _SHARPNESS.items():
            weights = np.exp(sharpness * (nearest.scores - 1))
            shares = Shortlist(nearest.tags, weights / weights.sum(axis=1, keepdims=True))
            votes[name] = shares.matrix(count) @ self._labels
        return votes, nearest.scores[:, 0]


def similar_step(call: Call) -> None:
    labels = arrays.load(call.inputs["labels"])["labels"]
    rows = np.random.default_rng(call.seed).permutation(np.flatnonzero(np.diff(labels.indptr)))[:_MOST_REMEMBERED]
    vectors = read_vectors(call, "vectors")[rows].astype(np.float32)
    centre = vectors.mean(axis=0)
    centred = unit_vectors(vectors - centre).astype(np.float16)
    arrays.save(call.output, {"centre": centre, "vectors": centred, "labels": labels[rows]})
