"""Where the pair sits: its largest clique, its ends' PageRank, and its component."""

import numpy as np

from ..core.columns import Numbers, low_high, ratio
from ..core.cores import clique_sizes
from ..core.graph import Graph
from ..core.pagerank import pagerank


def compute(graph: Graph) -> Numbers:
    rank = pagerank(graph, np.ones(len(graph)))
    ends = graph.components[graph.first], graph.components[graph.second]
    nodes = np.bincount(graph.components)
    # A pair that is no edge can span two components. It gets the larger.
    component = np.where(nodes[ends[0]] >= nodes[ends[1]], *ends)
    edges = np.bincount(component, graph.is_edge, len(nodes))[component]
    own = graph.is_edge & graph.in_training
    training = np.bincount(component, own, len(nodes))[component]
    return low_high("pagerank", rank[graph.first], rank[graph.second]) | {
        "clique_size": clique_sizes(graph),
        "component_nodes": nodes[component],
        "component_edges": edges,
        "component_edges_per_node": edges / nodes[component],
        # Of the other pairs: counting its own would tell a training row from a test row.
        "component_training_share": ratio(training - own, edges - graph.is_edge),
    }
