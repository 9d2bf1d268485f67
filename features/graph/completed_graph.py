"""The label graph's columns, with layer 1's prediction standing in wherever a label is unknown or hidden."""

import numpy as np

from ..core.columns import Numbers
from ..core.evidence import evidence
from ..core.graph import Graph


def compute(graph: Graph, labels: np.ndarray, pairs: np.ndarray, weights: np.ndarray) -> Numbers:
    return evidence(graph, np.where(np.isnan(labels), weights, labels), pairs)
