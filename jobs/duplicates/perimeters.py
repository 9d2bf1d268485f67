"""A pair's perimeter: whether neither, one or both of its questions occur in other pairs."""

import numpy as np

from ...features.core.graph import Graph
from ...steps.row_tables import write_whole
from ...steps.step import Call


def assign(call: Call) -> None:
    graph = Graph.read(call.inputs["pairs"], call.inputs["blank"])
    first, second = graph.others(np.ones(len(graph)))
    perimeters = (first > 0).astype(np.int8) + (second > 0)
    write_whole(call.output, {"perimeter": perimeters[graph.pair_of_row]}, graph.train_rows)
