"""A pair's perimeter: whether neither, one or both of its questions occur in other pairs."""

import numpy as np

from ..features.core.graph import Graph
from ..steps.step import Job
from ..steps.tables import write_whole


def assign(job: Job) -> None:
    graph = Graph.read(job.inputs["pairs"], job.inputs["blank"])
    first, second = graph.others(np.ones(len(graph)))
    perimeters = (first > 0).astype(np.int8) + (second > 0)
    write_whole(job.output, {"perimeter": perimeters[graph.pair_of_row]}, graph.train_rows)
