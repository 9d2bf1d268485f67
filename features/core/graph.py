"""The graph whose nodes are texts and whose edges are pairs, of train and test together."""

from copy import copy
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ...steps.row_tables import RowTable, read_column


class Graph:
    """Columns are computed once for each distinct pair, and `pair_of_row` spreads them over the rows.

    A pair is an edge unless it joins a text to itself or has a blank text. Edges are numbered as pairs are.
    """

    def __init__(self, first: np.ndarray, second: np.ndarray, blank: np.ndarray, train_rows: int) -> None:
        self.nodes, self.blank, self.train_rows = len(blank), blank, train_rows
        keys, self.pair_of_row = np.unique(first.astype(np.int64) * self.nodes + second, return_inverse=True)
        self.first, self.second = (side.astype(np.int32) for side in np.divmod(keys, self.nodes))
        self.is_edge = (self.first != self.second) & ~blank[self.first] & ~blank[self.second]

    @classmethod
    def read(cls, pairs: Path, blank: Path) -> "Graph":
        table = RowTable(pairs)
        return cls(read_column(pairs, "first"), read_column(pairs, "second"), read_column(blank), table.train_rows)

    def __len__(self) -> int:
        return len(self.first)

    def keeping(self, edges: np.ndarray) -> "Graph":
        """The same pairs, of which only those in the mask are still edges."""
        graph = copy(self)
        graph.is_edge = self.is_edge & edges
        for derived in ("adjacency", "degrees", "components"):
            vars(graph).pop(derived, None)
        return graph

    @cached_property
    def in_training(self) -> np.ndarray:
        return self.pairs_of(slice(None))

    def pairs_of(self, rows: np.ndarray | slice) -> np.ndarray:
        """Which pairs occur among these training rows."""
        return np.bincount(self.pair_of_row[: self.train_rows][rows], minlength=len(self)) > 0

    @cached_property
    def degrees(self) -> np.ndarray:
        return self.totals(np.ones(len(self)))

    def totals(self, values: np.ndarray) -> np.ndarray:
        """For each node, the sum of a value over its edges."""
        on_edges = np.where(self.is_edge, values, 0)
        return np.bincount(self.first, on_edges, self.nodes) + np.bincount(self.second, on_edges, self.nodes)

    def others(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For both ends of each pair, the sum of a value over the end's other edges."""
        totals, own = self.totals(values), np.where(self.is_edge, values, 0)
        return totals[self.first] - own, totals[self.second] - own

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        """Symmetric, with sorted neighbours. An entry is its edge's number."""
        edges = np.flatnonzero(self.is_edge).astype(np.int32)
        ends = np.r_[self.second[edges], self.first[edges]], np.r_[self.first[edges], self.second[edges]]
        return sparse.csr_array((np.r_[edges, edges], ends), shape=(self.nodes, self.nodes))

    @cached_property
    def components(self) -> np.ndarray:
        ends = self.first[self.is_edge], self.second[self.is_edge]
        links = sparse.csr_array((np.ones(len(ends[0])), ends), shape=(self.nodes, self.nodes))
        return connected_components(links, directed=False)[1]
