"""SwiftXML's warm start (Prabhu et al., 2018): the tags that a question already has are features of the question.

They enter as the sum of their own features, so that `python-3.x` counts for something as `python` does. One more
tree learns from rows in which some tags are revealed in this way, and the others are to be found.
"""

import numpy as np
from scipy import sparse

from ...steps.step import Call
from . import arrays
from .matrices import Matrix, rows_of, scale_to_unit, where

_KNOWN_WEIGHT = np.float32(0.7)


def tag_features(count: int, words: Matrix | None) -> Matrix:
    """For each tag: a column of its own, if it is among the first `count`, and the words that describe it."""
    own = sparse.eye_array(count if words is None else words.shape[0], count, dtype=np.float32, format="csr")
    return own if words is None else sparse.hstack([own, words / 2], format="csr")


def warm_features(features: Matrix, known: Matrix, of_tags: Matrix) -> Matrix:
    return sparse.hstack([features, scale_to_unit(known @ of_tags) * _KNOWN_WEIGHT], format="csr")


def revealed(labels: Matrix, random: np.random.Generator, share: float | None = None) -> tuple[Matrix, Matrix]:
    """Each row's tags in two parts: about `share` of them, by default any number, and the rest.

    Neither part is empty, except that a row's only tag is never revealed.
    """
    rows, counts = rows_of(labels), np.diff(labels.indptr)
    wanted = random.integers(1, np.maximum(counts, 2)) if share is None else np.maximum(np.rint(share * counts), 1)
    turns = np.empty(labels.nnz, np.int64)
    turns[np.lexsort((random.random(labels.nnz), rows))] = np.arange(labels.nnz) - labels.indptr[rows]
    is_known = turns < np.minimum(wanted, counts - 1)[rows]
    return where(labels, is_known), where(labels, ~is_known)


def warm_rows_step(call: Call) -> None:
    """Each row twice: once with some tags revealed, and once with the others."""
    terms, labels = arrays.load(call.inputs["features"]), arrays.load(call.inputs["labels"])["labels"]
    known, rest = revealed(labels, np.random.default_rng(call.seed))
    twice, of_tags = np.flatnonzero(np.diff(known.indptr)), tag_features(labels.shape[1], terms.get("tag_words"))
    features = [
        warm_features(terms["features"], known, of_tags),
        warm_features(terms["features"][twice], rest[twice], of_tags),
    ]
    stacked = {"features": features, "labels": [rest, known[twice]]}
    arrays.save(call.output, {name: sparse.vstack(parts, format="csr") for name, parts in stacked.items()})
