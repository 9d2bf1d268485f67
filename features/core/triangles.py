"""Sums over the triangles that stand on a pair: its ends' common neighbours, and the two edges to each."""

from typing import NamedTuple

import numpy as np

from .graph import Graph
from .jit import jit


class Triangles(NamedTuple):
    """An edge's weight is its chance of being a duplicate. Triangles with a NaN weight are left out."""

    known: np.ndarray
    both: np.ndarray
    one: np.ndarray
    best_both: np.ndarray
    best_one: np.ndarray
    adamic_adar: np.ndarray


def triangles(graph: Graph, weights: np.ndarray, pairs: np.ndarray) -> Triangles:
    links = graph.adjacency
    sums = _triangles(
        links.indptr,
        links.indices,
        links.data,
        weights.astype(np.float32),
        graph.first[pairs],
        graph.second[pairs],
    )
    return Triangles(*sums.T)


def all_triangles(graph: Graph) -> Triangles:
    return triangles(graph, np.ones(len(graph)), np.arange(len(graph)))


@jit()
def _triangles(
    starts: np.ndarray,
    neighbours: np.ndarray,
    edges: np.ndarray,
    weights: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
) -> np.ndarray:
    sums = np.zeros((len(first), 6))
    for pair in range(len(first)):
        small, large = first[pair], second[pair]
        if starts[small + 1] - starts[small] > starts[large + 1] - starts[large]:
            small, large = large, small
        low, end = starts[large], starts[large + 1]
        for i in range(starts[small], starts[small + 1]):
            # Galloping through the longer list makes a hub cost the logarithm of its degree.
            third, stride = neighbours[i], 1
            while stride:
                if low + stride <= end and neighbours[low + stride - 1] < third:
                    low, stride = low + stride, stride * 2
                else:
                    stride //= 2
            if low == end or neighbours[low] != third:
                continue
            a, b = weights[edges[i]], weights[edges[low]]
            if not np.isnan(a + b):
                both, one = a * b, a * (1 - b) + b * (1 - a)
                sums[pair, 0] += 1
                sums[pair, 1] += both
                sums[pair, 2] += one
                sums[pair, 3] = max(sums[pair, 3], both)
                sums[pair, 4] = max(sums[pair, 4], one)
                sums[pair, 5] += 1 / np.log(1 + starts[third + 1] - starts[third])
    return sums
