"""The label graph's columns and PageRank, with the edges weighted by layer 1's prediction."""

import numpy as np

from ..core.columns import Numbers, low_high
from ..core.evidence import evidence
from ..core.graph import Graph
from ..core.pagerank import pagerank
from ..core.slices import by_slice

# A pair's clusters are found without its own edge, and so without the others in its share of the pairs.
_SHARES = 6


def compute(graph: Graph, weights: np.ndarray, pairs: np.ndarray) -> Numbers:
    shares = np.random.default_rng(0).integers(_SHARES, size=len(graph))[pairs]
    rank = pagerank(graph, weights)
    columns = by_slice(pairs, shares, lambda _, some: evidence(graph, weights, some))
    return columns | low_high("pagerank", rank[graph.first[pairs]], rank[graph.second[pairs]])
