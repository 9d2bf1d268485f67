"""The label graph's columns and PageRank, with every edge weighted by layer 1's prediction."""

import numpy as np

from ..core.columns import Numbers, as_stored, low_high
from ..core.evidence import evidence
from ..core.graph import Graph
from ..core.pagerank import pagerank

# A pair's clusters are found without its own edge, and so without the others in its share of the pairs.
_SHARES = 16


def compute(graph: Graph, weights: np.ndarray) -> Numbers:
    share = np.random.default_rng(0).permutation(len(graph)) % _SHARES
    parts = [as_stored(evidence(graph, weights, np.flatnonzero(share == number))) for number in range(_SHARES)]
    order = np.argsort(np.argsort(share, kind="stable"))
    columns = {name: np.concatenate([part[name] for part in parts])[order] for name in parts[0]}
    rank = pagerank(graph, weights)
    return columns | low_high("pagerank", rank[graph.first], rank[graph.second])
