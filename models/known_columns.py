"""Narrowing sparse bags to the columns that training saw often enough to learn."""

import numpy as np
from scipy import sparse

from ..features.core.jit import jit
from ..steps.row_tables import BAG_COLUMNS


class KnownColumns:
    def __init__(self, columns: np.ndarray) -> None:
        self.columns = columns
        self._place = np.full(BAG_COLUMNS, -1, np.int32)
        self._place[columns] = np.arange(len(columns))

    @classmethod
    def of(cls, bags: sparse.csr_array, fewest_rows: int) -> "KnownColumns":
        counts = np.zeros(bags.shape[1], np.int32)
        np.add.at(counts, bags.indices, np.int32(1))
        return cls(np.flatnonzero(counts >= fewest_rows).astype(np.int32))

    def __call__(self, bags: sparse.csr_array) -> sparse.csr_array:
        indices, offsets = _renumber(bags.indices.astype(np.int32), bags.indptr.astype(np.int32), self._place)
        shape = (bags.shape[0], max(1, len(self.columns)))
        return sparse.csr_array((np.ones(len(indices), np.float32), indices, offsets), shape=shape)


@jit()
def _renumber(indices: np.ndarray, offsets: np.ndarray, place: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Works in place."""
    read = kept = 0
    for row in range(1, len(offsets)):
        while read < offsets[row]:
            indices[kept] = place[indices[read]]
            kept += indices[kept] >= 0
            read += 1
        offsets[row] = kept
    return indices[:kept], offsets
