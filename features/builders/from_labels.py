"""The step of a family that reads labels. The family is only ever handed labels that its rows may see."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...steps.code import load
from ...steps.step import Job
from ...steps.tables import Columns, read_column, write_table
from ..core.columns import Numbers, as_stored, ratio
from ..core.graph import Graph
from .weights import read_weights


def build(job: Job, module: str, views: list[str], settings: dict[str, Any], folds: int) -> None:
    compute, graph = load(module).compute, Graph.read(job.inputs["pairs"], job.inputs["blank"])
    labels = read_column(job.inputs["labels"])
    fold_of_row, slice_of_row = (read_column(job.inputs["folds"], name) for name in ("fold", "slice"))
    weights = read_weights(job.inputs["weights"], graph) if "weights" in job.inputs else None
    train, test = np.split(graph.pair_of_row, [graph.train_rows])
    # Conflicting repeats of a pair give it their mean.
    pair_labels = ratio(np.bincount(train, labels, len(graph)), np.bincount(train, minlength=len(graph)))

    def version(
        number: int, pairs: np.ndarray, slices: np.ndarray, hidden: np.ndarray, own_hidden: bool
    ) -> Numbers:
        extra = settings | ({"weights": weights[number]} if weights else {})
        columns: Numbers = {}
        for rows in (np.flatnonzero(slices == value) for value in np.unique(slices)):
            visible = pair_labels.copy()
            visible[hidden] = np.nan
            if own_hidden:
                visible[pairs[rows]] = np.nan
            for name, values in as_stored(compute(graph, visible, pairs[rows], **extra)).items():
                columns.setdefault(name, np.empty(len(pairs), np.float32))[rows] = values
        return columns

    def versions() -> Iterator[Columns]:
        for fold in range(folds):
            yield version(fold, train, slice_of_row, train[fold_of_row == fold], own_hidden=True)
            job.progress((fold + 1) / (folds + 1))
        if len(test):
            # In slices too, so that test rows' clusters lack as many edges as training rows' do.
            slices = np.random.default_rng(job.seed).integers(slice_of_row.max() + 1, size=len(graph))[test]
            yield version(folds, test, slices, train[:0], own_hidden=False)

    write_table(job.output, versions(), len(train), folds)
