"""Neighbours at exactly one, two and three steps, and the shortest path, all with the pair's own edge cut."""

import numpy as np

from ..core.columns import Numbers, low_high
from ..core.graph import Graph
from ..core.jit import jit

# Each pair's search is bounded, so a hub or a large clique costs time in proportion to its pairs.
HUB_DEGREE = 256
MOST_STEPS = 4000
NO_PATH = 7


def compute(graph: Graph) -> Numbers:
    links = graph.adjacency
    found = _search(links.indptr, links.indices, graph.first, graph.second)
    columns: Numbers = {}
    for order in range(3):
        columns |= low_high(f"order_{order + 1}", found[:, order], found[:, 3 + order])
        columns[f"order_{order + 1}_common"] = found[:, 6 + order]
    return columns | {"shortest_path": np.where(graph.blank[graph.first], NO_PATH, found[:, 9])}


@jit()
def _search(starts: np.ndarray, neighbours: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    found = np.zeros((len(first), 10), np.int32)
    # For each side: four times the last pair that reached a node, plus the distance at which it did.
    reached = np.full((len(starts) - 1, 2), -1)
    queue = np.empty(MOST_STEPS + 1, np.int64)
    for pair in range(len(first)):
        base, shortest = 4 * pair, NO_PATH
        for side in range(2):
            source, partner = (first[pair], second[pair]) if side == 0 else (second[pair], first[pair])
            reached[source, side], queue[0] = base, source
            head, tail, steps = 0, 1, MOST_STEPS
            while head < tail:
                node = queue[head]
                head += 1
                distance = reached[node, side] - base
                if distance:
                    found[pair, 3 * side + distance - 1] += 1
                if side == 1 and reached[node, 0] >= base:
                    shortest = min(shortest, distance + reached[node, 0] - base)
                    if distance and reached[node, 0] - base == distance:
                        found[pair, 5 + distance] += 1
                degree = starts[node + 1] - starts[node]
                if distance == 3 or (distance and degree > HUB_DEGREE):
                    continue
                for i in range(starts[node], starts[node] + min(degree, steps, HUB_DEGREE)):
                    steps -= 1
                    if reached[neighbours[i], side] < base and (distance or neighbours[i] != partner):
                        reached[neighbours[i], side], queue[tail] = base + distance + 1, neighbours[i]
                        tail += 1
        found[pair, 9] = shortest
    return found
