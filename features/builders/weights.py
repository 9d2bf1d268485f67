"""Layer 1's predictions as edge weights. Folds may have chosen different models."""

from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from ..core.graph import Graph


def read_weights(path: Path, graph: Graph) -> list[np.ndarray]:
    """Each pair's weight for each fold, then for the test rows. Equal choices are the same object."""
    rows = np.bincount(graph.pair_of_row)
    versions: list[np.ndarray] = []
    for column in pq.read_table(path).columns:
        weights = np.bincount(graph.pair_of_row, column.to_numpy()) / rows
        versions.append(next((known for known in versions if np.array_equal(known, weights)), weights))
    return versions
