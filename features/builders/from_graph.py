"""The step of a family that reads the graph of pairs, but no labels or predictions."""

from itertools import chain
from typing import Any

from ...steps.code import load
from ...steps.row_tables import chunks, write_table
from ...steps.step import Call
from ..core.columns import as_stored
from ..core.graph import Graph
from ..core.texts import Corpus, Texts


def build(call: Call, module: str, views: list[str], settings: dict[str, Any]) -> None:
    graph = Graph.read(call.inputs["rows"], call.inputs["blank"])
    if views:
        settings = settings | {"corpus": Corpus(Texts.read(call.inputs["prepared"], views), call.seed, {})}
    columns = as_stored(load(module).compute(graph, **settings))
    spans = chain(chunks(0, graph.train_rows), chunks(graph.train_rows, len(graph.pair_of_row)))
    parts = ({name: values[graph.pair_of_row[span]] for name, values in columns.items()} for span in spans)
    write_table(call.output, parts, graph.train_rows)
