"""The shape of the graph that keeps only the edges that layer 1 takes for duplicates."""

import numpy as np

from ..core.columns import Numbers, low_high
from ..core.cores import core_numbers
from ..core.graph import Graph
from . import neighbourhood, structure


def compute(graph: Graph, weights: np.ndarray, pairs: np.ndarray) -> Numbers:
    likely = graph.keeping(weights > 0.5)
    cores = core_numbers(likely)
    columns = neighbourhood.compute(likely) | structure.compute(likely)
    columns |= low_high("core", cores[graph.first], cores[graph.second])
    return {name: values[pairs] for name, values in columns.items()}
