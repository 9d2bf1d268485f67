"""What known labels nearby say: the triangle rules, paths of duplicates, and refusals between clusters."""

import numpy as np

from ..core.columns import Numbers
from ..core.evidence import evidence
from ..core.graph import Graph


def compute(graph: Graph, labels: np.ndarray, pairs: np.ndarray) -> Numbers:
    return evidence(graph, labels, pairs)
