"""The step of a family that reads the graph weighted by layer 1's predictions, but no labels."""

from functools import cache, partial
from typing import Any

import numpy as np

from ...steps.code import load
from ...steps.row_tables import read_column, write_table
from ...steps.step import Call
from ..core.columns import Numbers, as_stored
from ..core.graph import Graph
from ..core.slices import by_slice
from .weights import Weights


def build(call: Call, module: str, views: list[str], settings: dict[str, Any], folds: int) -> None:
    compute, graph = load(module).compute, Graph.read(call.inputs["rows"], call.inputs["blank"])
    weights, fold_of_row = Weights(call.inputs["weights"], graph), read_column(call.inputs["folds"], "fold")
    train, test = np.split(graph.pair_of_row, [graph.train_rows])

    def columns(model: int, fold: int, pairs: np.ndarray) -> Numbers:
        return as_stored(
            compute(weights.edges_seen_from(fold % folds, fold_of_row), weights.seen_from(model, fold), pairs)
        )

    @cache
    def for_training(model: int) -> Numbers:
        return by_slice(train, fold_of_row, partial(columns, model))

    *models, for_test = weights.choices
    models = models if len(set(models)) > 1 else models[:1]
    parts = [for_training(model) for model in models] + ([columns(for_test, folds, test)] if len(test) else [])
    write_table(call.output, parts, len(train), len(models))
