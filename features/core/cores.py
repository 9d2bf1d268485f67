"""k-cores and cliques, from networkx, on only the part of the graph that has cycles."""

from itertools import combinations

import networkx as nx
import numpy as np

from .graph import Graph
from .jit import jit
from .triangles import all_triangles, triangles

# Listing cliques is exponential in the core number. Above this one, the size is an upper bound.
DEEPEST_EXACT_CORE = 12
# networkx takes the square of a node's degree, so peeling goes past the 2-core while a hub is left.
_LARGEST_DEGREE = 2000


def core_numbers(graph: Graph) -> np.ndarray:
    links, cores, level = graph.adjacency, np.zeros(graph.nodes), 0
    degrees = np.diff(links.indptr).astype(np.int64)
    while level < 2 or degrees.max() > _LARGEST_DEGREE:
        cores[_peel(links.indptr, links.indices, degrees, level)] = level
        level += 1
    found = nx.core_number(_networkx(graph, (degrees[graph.first] > 0) & (degrees[graph.second] > 0)))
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


@jit()
def _peel(starts: np.ndarray, neighbours: np.ndarray, degrees: np.ndarray, level: int) -> np.ndarray:
    """Remove nodes until all that are left have more than `level` neighbours. A removed node's degree is -1."""
    removed, count, done = np.empty(len(degrees), np.int64), 0, 0
    for node in range(len(degrees)):
        if 0 <= degrees[node] <= level:
            degrees[node], removed[count] = -1, node
            count += 1
    while done < count:
        for other in neighbours[starts[removed[done]] : starts[removed[done] + 1]]:
            if degrees[other] > level + 1:
                degrees[other] -= 1
            elif degrees[other] >= 0:
                degrees[other], removed[count] = -1, other
                count += 1
        done += 1
    return removed[:count]
