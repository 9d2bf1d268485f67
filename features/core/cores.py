"""k-cores and cliques, from networkx, on only the part of the graph that has cycles."""

from itertools import combinations

import networkx as nx
import numpy as np
from numba import njit

from .graph import Graph
from .triangles import all_triangles, triangles

# Listing cliques is exponential in the core number. Above this one, the size is an upper bound.
DEEPEST_EXACT_CORE = 12


def core_numbers(graph: Graph) -> np.ndarray:
    cores = np.minimum(graph.degrees, 1)
    links = graph.adjacency
    inside = _two_core(links.indptr, links.indices)
    found = nx.core_number(_networkx(graph, inside[graph.first] & inside[graph.second]))
    cores[list(found)] = list(found.values())
    return cores


def clique_sizes(graph: Graph) -> np.ndarray:
    """The largest clique that holds each edge, and 0 for a pair that is no edge."""
    cores, common = core_numbers(graph), all_triangles(graph).known
    deep = cores > DEEPEST_EXACT_CORE
    deep_end = deep[graph.first] | deep[graph.second]
    touching = np.where(deep_end, 1.0, np.nan)
    bounded = deep_end | (triangles(graph, touching, np.arange(len(graph))).known > 0)

    largest: dict[tuple[int, int], int] = {}
    exact = graph.is_edge & (common > 1) & ~deep_end
    cliques = [clique for clique in nx.find_cliques(_networkx(graph, exact)) if len(clique) > 3]
    for clique in sorted(cliques, key=len):
        largest.update(dict.fromkeys(combinations(sorted(clique), 2), len(clique)))
    sizes = 2 + np.minimum(common, 1)
    if largest:
        ends = np.array(list(largest), np.int64)
        sizes[graph.adjacency[ends[:, 0], ends[:, 1]]] = list(largest.values())
    bound = np.minimum(common + 2, np.minimum(cores[graph.first], cores[graph.second]) + 1)
    return np.where(bounded, bound, sizes) * graph.is_edge


def _networkx(graph: Graph, kept: np.ndarray) -> nx.Graph:
    edges = graph.is_edge & kept
    return nx.Graph(zip(graph.first[edges].tolist(), graph.second[edges].tolist(), strict=True))


@njit(cache=True, nogil=True)
def _two_core(starts: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    degrees = starts[1:] - starts[:-1]
    for leaf in range(len(degrees)):
        while degrees[leaf] == 1:
            degrees[leaf] = 0
            i = starts[leaf]
            while degrees[neighbours[i]] == 0:
                i += 1
            leaf = neighbours[i]
            degrees[leaf] -= 1
    return degrees > 1
