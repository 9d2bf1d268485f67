"""Layer 1's predictions as edge weights."""

from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from ..core.graph import Graph


class Weights:
    def __init__(self, path: Path, graph: Graph) -> None:
        self._stored, self._graph = load_file(path), graph
        self.choices: list[int] = self._stored["choices"].tolist()
        """The model to use for each fold's version of the training rows, then for the test rows."""
        self.seen_from = cache(self._seen_from)

    def _seen_from(self, model: int, fold: int) -> np.ndarray:
        """Each pair's weight, for the rows of a fold. The fold after the last stands for the test rows.

        Test pairs are weighted by the fit that lacked this fold. One that resembles a training pair, as Kaggle's
        made-up ones do, would otherwise hand that pair its own memorised label.
        """
        graph = self._graph
        predictions = np.r_[self._stored["train"][model], self._stored["test"][model, fold]]
        counted = ~graph.in_training[graph.pair_of_row]
        counted[: graph.train_rows] = True
        totals, rows = (np.bincount(graph.pair_of_row, values) for values in (predictions * counted, counted))
        return totals / rows
