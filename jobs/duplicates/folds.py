"""Choosing folds that mirror how the test pairs relate to the training pairs."""

from typing import Any

import numpy as np
import pyarrow.parquet as pq
from scipy.sparse.csgraph import reverse_cuthill_mckee

from ...errors import InputError
from ...features.core.graph import Graph
from ...stacking.folds import SLICES_PER_FOLD, deal, write_folds
from ...steps.row_tables import read_column
from ...steps.step import Call
from . import own_folds

_RARELY_TOUCHING = 1 / 20


def assign(call: Call, folds: int | None, by_group: bool = False) -> dict[str, Any]:
    """Without `folds`, the user's own column names them."""
    if folds is None:
        return own_folds.adopt(call)
    # A table with mined negatives has groups although the user named none.
    has_groups = by_group or bool(pq.read_schema(call.inputs["units"]).names)
    return own_folds.by_group(call, folds) if has_groups else _like_the_test_pairs(call, folds)


def _like_the_test_pairs(call: Call, folds: int) -> dict[str, Any]:
    graph, labels = Graph.read(call.inputs["rows"], call.inputs["blank"]), read_column(call.inputs["labels"])
    train, test = np.split(graph.pair_of_row, [graph.train_rows])
    distinct = int(graph.in_training.sum())
    if distinct < folds:
        raise InputError(f"The training file has {distinct} different pairs, too few for {folds} folds.")

    slices = deal(train, labels, folds, call.seed)
    in_fold = slices % folds == 0
    row_wise = touching(graph, train[in_fold], train[~in_fold]).mean()
    connected, reason = True, "there is no test file"
    if len(test):
        actual = touching(graph, test, train).mean()
        connected = actual < row_wise * _RARELY_TOUCHING
        reason = f"{actual:.1%} of test pairs touch a training question"
    if connected:
        slices = deal(connected_groups(graph, folds), labels, folds, call.seed)
    kind = "folds that keep connected questions together" if connected else "folds, split by row"
    return write_folds(call.output, slices, folds, f"{kind}, because {reason}") | {"connected": bool(connected)}


def connected_groups(graph: Graph, folds: int) -> np.ndarray:
    """Each training row's component. One too large for a fold is cut into bands of nearby questions."""
    train = graph.pair_of_row[: graph.train_rows]
    training = graph.keeping(graph.in_training)
    # A pair with one blank text belongs with its other text.
    anchor = np.where(graph.blank[graph.first], graph.second, graph.first)[train]
    groups = training.components[anchor].astype(np.int64)
    too_large = np.bincount(groups)[groups] > len(train) / folds
    if too_large.any():
        nearness = np.argsort(reverse_cuthill_mckee(training.adjacency, symmetric_mode=True))
        pairs, repeat_of, counts = np.unique(train[too_large], return_inverse=True, return_counts=True)
        order = np.argsort(np.minimum(nearness[graph.first[pairs]], nearness[graph.second[pairs]]), kind="stable")
        bands = np.empty(len(pairs), np.int64)
        bands[order] = (np.cumsum(counts[order]) - counts[order]) * folds * SLICES_PER_FOLD // len(train)
        groups[too_large] = graph.nodes + bands[repeat_of]
    return groups


def touching(graph: Graph, pairs: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Which pairs have a question of the others."""
    seen = np.zeros(graph.nodes, bool)
    seen[graph.first[others]] = seen[graph.second[others]] = True
    seen &= ~graph.blank
    return seen[graph.first[pairs]] | seen[graph.second[pairs]]
