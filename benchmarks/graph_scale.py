"""Processor time of the graph families on hubs and cliques, at one size and at ten times its pairs.

python benchmarks/graph_scale.py
"""

import time
from itertools import combinations

import numpy as np

from qastack.features.core.evidence import evidence
from qastack.features.core.graph import Graph
from qastack.features.graph import degrees, neighbourhood, structure


def hub(leaves: int) -> np.ndarray:
    """Its neighbours are also paired with each other at random, so that the hub lies deep in the graph."""
    spokes = np.column_stack([np.zeros(leaves, int), np.arange(1, leaves + 1)])
    return np.r_[spokes, np.random.default_rng(0).integers(1, leaves + 1, (leaves, 2))]


def clique(size: int) -> np.ndarray:
    return np.array(list(combinations(range(size), 2)))


def seconds(pairs: np.ndarray) -> float:
    started = time.process_time()
    first, second = np.sort(pairs, axis=1).T
    graph = Graph(first, second, np.zeros(pairs.max() + 1, bool), len(pairs))
    for family in (degrees, neighbourhood, structure):
        family.compute(graph)
    evidence(graph, np.ones(len(graph)), np.arange(len(graph)))
    return time.process_time() - started


if __name__ == "__main__":
    seconds(clique(20))
    for shape, sizes in ((hub, (50_000, 500_000)), (clique, (158, 500))):
        for size in sizes:
            print(f"{shape.__name__} of {size:,}: {len(shape(size)):,} pairs, {seconds(shape(size)):.1f} s")
