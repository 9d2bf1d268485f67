"""Pairs of rows, as arrays with two columns."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from .question import Label


def key_pairs(labels: Sequence[Label]) -> np.ndarray:
    return np.array([label.keys for label in labels], np.int64).reshape(-1, 2)


def pair_numbers(pairs: np.ndarray) -> np.ndarray:
    """One number for each pair, the same in either order."""
    return pairs.min(axis=1).astype(np.int64) << 32 | pairs.max(axis=1)


def distinct_pairs(pairs: np.ndarray) -> np.ndarray:
    """Each once, the lower row first, and no row with itself."""
    numbers = np.unique(pair_numbers(pairs[pairs[:, 0] != pairs[:, 1]]))
    return np.column_stack([numbers >> 32, numbers & 0xFFFFFFFF])


def components(count: int, pairs: np.ndarray) -> np.ndarray:
    """For each of `count` rows, the number of the group that the pairs link it into."""
    links = sparse.csr_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(count, count))
    return connected_components(links, directed=False)[1]
