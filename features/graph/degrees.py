"""How often the two questions recur, the neighbours that they share, and their k-cores."""

import numpy as np

from ..core.columns import Numbers, low_high, ratio
from ..core.cores import core_numbers
from ..core.graph import Graph
from ..core.triangles import all_triangles


def compute(graph: Graph) -> Numbers:
    rows = np.bincount(graph.pair_of_row)
    frequency = (
        np.bincount(graph.first, rows, graph.nodes) + np.bincount(graph.second, rows, graph.nodes)
    ) * ~graph.blank
    columns: Numbers = {}
    for name, values in {
        "frequency": frequency,
        "degree": graph.degrees,
        "core": core_numbers(graph),
    }.items():
        columns |= low_high(name, values[graph.first], values[graph.second])

    # Made-up test pairs add neighbours that occur once. These two counts are blind to them.
    recurring = graph.keeping((graph.degrees[graph.first] > 1) & (graph.degrees[graph.second] > 1))
    columns |= low_high("recurring_neighbours", *recurring.others(np.ones(len(graph))))
    columns |= low_high("training_neighbours", *graph.others(graph.in_training))

    around = all_triangles(graph)
    return columns | {
        "common": around.known,
        "common_share": ratio(around.known, columns["degree_min"]),
        "common_share_of_recurring": ratio(around.known, columns["recurring_neighbours_max"]),
        "adamic_adar": around.adamic_adar,
    }
