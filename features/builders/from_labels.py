"""The step of a family that reads labels. The family is only ever handed labels that its rows may see."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ...steps.code import load
from ...steps.step import Job
from ...steps.tables import Columns, read_column, write_table
from ..core.columns import Numbers, ratio
from ..core.graph import Graph
from .weights import read_weights


def build(job: Job, module: str, views: list[str], settings: dict[str, Any], folds: int) -> None:
    compute, graph = load(module).compute, Graph.read(job.inputs["pairs"], job.inputs["blank"])
    labels = read_column(job.inputs["labels"])
    fold_of_row, slice_of_row = (read_column(job.inputs["folds"], name) for name in ("fold", "slice"))
    weights = read_weights(job.inputs["weights"], graph) if "weights" in job.inputs else None
    train, test = np.split(graph.pair_of_row, [graph.train_rows])
    # Conflicting repeats of a pair give it their mean.
    known = ratio(np.bincount(train, labels, len(graph)), np.bincount(train, minlength=len(graph)))

    def pairs_of(rows: np.ndarray) -> np.ndarray:
        return np.bincount(train[rows], minlength=len(graph)) > 0

    def version(fold: int, pairs: np.ndarray, slices: np.ndarray, seen: Callable[[int], np.ndarray]) -> Numbers:
        extra = settings | ({"weights": weights[fold]} if weights else {})
        columns: Numbers = {}
        for number in np.unique(slices):
            rows = np.flatnonzero(slices == number)
            for name, values in compute(graph, seen(number), pairs[rows], **extra).items():
                if name not in columns:
                    columns[name] = np.empty(len(pairs), np.float32)
                columns[name][rows] = values
        return columns

    def for_training(fold: int) -> Numbers:
        predicted = pairs_of(fold_of_row == fold)
        return version(fold, train, slice_of_row, lambda own: _hiding(known, predicted, pairs_of(slice_of_row == own)))

    def versions() -> Iterator[Columns]:
        for fold in range(folds):
            yield for_training(fold)
            job.progress((fold + 1) / (folds + 1))
        if len(test):
            # In slices too, so that test rows' clusters lack as many edges as training rows' do.
            slices = np.random.default_rng(job.seed).integers(slice_of_row.max() + 1, size=len(graph))[test]
            yield version(folds, test, slices, lambda _: known)

    write_table(job.output, versions(), len(train), folds)


def _hiding(labels: np.ndarray, predicted_fold: np.ndarray, own_slice: np.ndarray) -> np.ndarray:
    return np.where(predicted_fold | own_slice, np.nan, labels)
