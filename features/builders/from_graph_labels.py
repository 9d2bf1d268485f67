"""The step of a family that reads labels. The family is only ever handed labels that its rows may see."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ...steps.code import load
from ...steps.row_tables import Columns, read_column, write_table
from ...steps.step import Call
from ..core.columns import Numbers, ratio
from ..core.graph import Graph
from ..core.slices import by_slice, slices_of_test_rows
from .weights import Weights


def build(call: Call, module: str, views: list[str], settings: dict[str, Any], folds: int) -> None:
    compute, graph = load(module).compute, Graph.read(call.inputs["rows"], call.inputs["blank"])
    fold_of_row, slice_of_row = (read_column(call.inputs["folds"], name) for name in ("fold", "slice"))
    weights = Weights(call.inputs["weights"], graph) if "weights" in call.inputs else None
    train, test = np.split(graph.pair_of_row, [graph.train_rows])
    # Conflicting repeats of a pair give it their mean.
    totals, counts = (np.bincount(train, values, len(graph)) for values in (read_column(call.inputs["labels"]), None))
    known = ratio(totals, counts)

    def extra(version: int, fold: int) -> dict[str, Any]:
        return settings | ({"weights": weights.seen_from(weights.choices[version], fold)} if weights else {})

    def for_training(predicted: int, own: int, pairs: np.ndarray) -> Numbers:
        labels = _hiding(known, graph.pairs_of(fold_of_row == predicted), graph.pairs_of(slice_of_row == own))
        return compute(graph, labels, pairs, **extra(predicted, own % folds))

    def versions() -> Iterator[Columns]:
        for fold in range(folds):
            yield by_slice(train, slice_of_row, partial(for_training, fold))
            call.progress((fold + 1) / (folds + 1))
        if len(test):
            slices = slices_of_test_rows(graph, slice_of_row.max() + 1, call.seed)
            yield by_slice(test, slices, lambda _, pairs: compute(graph, known, pairs, **extra(folds, folds)))

    write_table(call.output, versions(), len(train), folds)


def _hiding(labels: np.ndarray, predicted_fold: np.ndarray, own_slice: np.ndarray) -> np.ndarray:
    return np.where(predicted_fold | own_slice, np.nan, labels)
