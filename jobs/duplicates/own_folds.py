"""Folds from the user's own column: of fold names, or of groups that must stay together."""

from typing import Any

import numpy as np
import pyarrow.parquet as pq
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ...configs.strict import MOST_FOLDS
from ...errors import InputError
from ...features.core.graph import Graph
from ...stacking.folds import deal, write_folds
from ...steps.row_tables import read_column
from ...steps.step import Call


def adopt(call: Call) -> dict[str, Any]:
    column, fold_of_row, pairs, labels = _read(call)
    folds = int(fold_of_row.max()) + 1
    if not 2 <= folds <= MOST_FOLDS:
        raise InputError(
            f"The column {column} names {folds:,} fold{'s' * (folds > 1)}, and there must be 2 to {MOST_FOLDS}. "
            "If it names groups of rows, give it as own.groups."
        )
    _, firsts, repeat_of = np.unique(pairs, return_index=True, return_inverse=True)
    if len(parted := np.flatnonzero(fold_of_row != fold_of_row[firsts[repeat_of]])):
        raise InputError(
            f"Training rows {firsts[repeat_of[parted[0]]] + 1} and {parted[0] + 1} hold the same pair, but the column "
            f"{column} puts them in different folds, which would leak its label. Move or delete the {len(parted):,} "
            "such repeats, or leave out own.folds."
        )
    slices = deal(pairs, labels, 1, call.seed) * folds + fold_of_row.astype(np.int16)
    return write_folds(call.output, slices, folds, f"folds from the column {column}")


def by_group(call: Call, folds: int) -> dict[str, Any]:
    column, groups, pairs, labels = _read(call)
    # Groups that hold the same pair become one.
    nodes = groups.max() + pairs.max() + 2
    links = sparse.csr_array((np.ones(len(groups)), (groups, groups.max() + 1 + pairs)), shape=(nodes, nodes))
    joined = connected_components(links, directed=False)[1][groups]
    if (count := len(np.unique(joined))) < folds:
        raise InputError(
            f"The column {column} has too few groups for {folds} folds: {count}, joining any that share a pair."
        )
    slices = deal(joined, labels, folds, call.seed)
    return write_folds(call.output, slices, folds, f"folds that keep each {column} together")


def _read(call: Call) -> tuple[str, np.ndarray, np.ndarray, np.ndarray]:
    """The column's name; and each training row's value in it, its pair and its label, as numbers."""
    graph, units = Graph.read(call.inputs["rows"], call.inputs["blank"]), pq.read_table(call.inputs["units"])
    codes = units.column(0).combine_chunks().dictionary_encode()
    names = codes.dictionary.to_pylist()
    # Sorted with the shorter names first, so that folds that are numbers keep their order.
    rank = np.argsort(sorted(range(len(names)), key=lambda code: (len(names[code]), names[code])))
    pairs = graph.pair_of_row[: graph.train_rows]
    return units.column_names[0], rank[codes.indices.to_numpy()], pairs, read_column(call.inputs["labels"])
