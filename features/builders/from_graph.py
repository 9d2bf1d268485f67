"""The step of a family that reads the graph of pairs, but no labels."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...steps.code import load
from ...steps.step import Job
from ...steps.tables import Columns, chunks, write_table
from ..core.columns import Numbers, as_stored
from ..core.graph import Graph
from ..core.texts import Corpus, Texts
from .weights import read_weights


def build(job: Job, module: str, views: list[str], settings: dict[str, Any]) -> None:
    compute, graph = load(module).compute, Graph.read(job.inputs["pairs"], job.inputs["blank"])
    if views:
        settings = settings | {"corpus": Corpus(Texts.read(job.inputs["prepared"], views), job.seed, {})}
    if "weights" in job.inputs:
        weights = read_weights(job.inputs["weights"], graph)
        distinct = {id(version): version for version in weights}
        computed = {key: as_stored(compute(graph, weights=version, **settings)) for key, version in distinct.items()}
        *versions, for_test = [computed[id(version)] for version in weights]
        versions = versions if len(distinct) > 1 else versions[:1]
    else:
        for_test = as_stored(compute(graph, **settings))
        versions = [for_test]

    def parts(columns: Numbers, pairs: np.ndarray) -> Iterator[Columns]:
        return ({name: values[pairs[span]] for name, values in columns.items()} for span in chunks(0, len(pairs)))

    train, test = np.split(graph.pair_of_row, [graph.train_rows])
    wanted = [(version, train) for version in versions] + [(for_test, test)]
    write_table(job.output, (part for version in wanted for part in parts(*version)), len(train), len(versions))
