"""Dense columns as linear models and networks need them: finite, centred, of one size, without long tails."""

from typing import NamedTuple

import numpy as np

from ..features.core.jit import jit
from ..features.core.sampling import sample_rows

_ROWS_TO_MEASURE = 50_000
_LONG_TAIL = 20
_FURTHEST = 6


class Scaler(NamedTuple):
    compressed: np.ndarray
    mean: np.ndarray
    factor: np.ndarray
    flagged: np.ndarray

    @classmethod
    def of(cls, dense: np.ndarray) -> "Scaler":
        sample = dense[sample_rows(len(dense), _ROWS_TO_MEASURE)]
        missing = np.isnan(sample)
        # Columns that are unknown in the same rows share one flag.
        patterns = {np.packbits(missing[:, column]).tobytes(): column for column in np.flatnonzero(missing.any(0))}
        compressed = np.any(np.abs(sample) > _LONG_TAIL, axis=0)
        values = np.ma.masked_invalid(np.where(compressed, np.arcsinh(sample), sample).astype(np.float64))
        spread = values.std(axis=0).filled(0)
        return cls(
            compressed,
            values.mean(axis=0).filled(0).astype(np.float32),
            np.where(spread > 1e-6, 1 / np.maximum(spread, 1e-6), 0).astype(np.float32),
            np.array(sorted(patterns.values()), np.int64),
        )

    @property
    def width(self) -> int:
        return len(self.mean) + len(self.flagged)

    def __call__(self, dense: np.ndarray) -> np.ndarray:
        return _scale(np.ascontiguousarray(dense), *self)


@jit()
def _scale(
    dense: np.ndarray, compressed: np.ndarray, mean: np.ndarray, factor: np.ndarray, flagged: np.ndarray
) -> np.ndarray:
    rows, width = dense.shape
    scaled = np.empty((rows, width + len(flagged)), np.float32)
    for row in range(rows):
        for column in range(width):
            value = dense[row, column]
            if compressed[column] and value != 0:
                value = np.copysign(np.log(abs(value) + np.sqrt(value * value + np.float32(1))), value)
            value = (value - mean[column]) * factor[column]
            scaled[row, column] = 0 if np.isnan(value) else min(max(value, -_FURTHEST), _FURTHEST)
        for flag in range(len(flagged)):
            scaled[row, width + flag] = np.isnan(dense[row, flagged[flag]])
    return scaled
