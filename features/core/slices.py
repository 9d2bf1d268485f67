"""Computing columns one slice of rows at a time, each with what that slice may see."""

from collections.abc import Callable

import numpy as np

from .columns import Numbers
from .graph import Graph


def by_slice(pairs: np.ndarray, slices: np.ndarray, compute: Callable[[int, np.ndarray], Numbers]) -> Numbers:
    """`compute(slice, pairs)` gives the columns of that slice's pairs."""
    columns: Numbers = {}
    for number in np.unique(slices).tolist():
        rows = np.flatnonzero(slices == number)
        for name, values in compute(number, pairs[rows]).items():
            if name not in columns:
                columns[name] = np.empty(len(pairs), np.float32)
            columns[name][rows] = values
    return columns


def slices_of_test_rows(graph: Graph, count: int, seed: int) -> np.ndarray:
    """Test rows get slices too, so that their clusters lack a like share of edges."""
    return np.random.default_rng(seed).integers(count, size=len(graph))[graph.pair_of_row[graph.train_rows :]]
