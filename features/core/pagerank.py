"""PageRank by power iteration, scaled so that it does not shrink as the graph grows."""

import numpy as np
from scipy import sparse

from .graph import Graph

_DAMPING = 0.85
_ITERATIONS = 50


def pagerank(graph: Graph, weights: np.ndarray) -> np.ndarray:
    """Nodes with edges average 1."""
    links, strength = graph.adjacency, graph.totals(weights)
    shares = weights[links.data] / strength[links.indices]
    walk = sparse.csr_array((_DAMPING * shares, links.indices, links.indptr), shape=links.shape)
    rank = np.ones(graph.nodes)
    for _ in range(_ITERATIONS):
        rank = walk @ rank + (1 - _DAMPING)
    return rank
