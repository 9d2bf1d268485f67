"""The shape of the graph that keeps only the edges that layer 1 takes for duplicates."""

import numpy as np

from ..core.columns import Numbers, low_high
from ..core.cores import core_numbers
from ..core.graph import Graph
from . import neighbourhood, structure


def compute(graph: Graph, weights: np.ndarray) -> Numbers:
    likely = graph.keeping(weights > 0.5)
    cores = core_numbers(likely)
    return (
        neighbourhood.compute(likely)
        | structure.compute(likely)
        | low_high("core", cores[graph.first], cores[graph.second])
    )
