"""A learnt vector for each column of a sparse bag: updating, shrinking and summing them."""

import numpy as np

from ..features.core.jit import jit


@jit(fastmath=True, error_model="numpy")
def adagrad(
    vectors: np.ndarray,
    squares: np.ndarray,
    offsets: np.ndarray,
    columns: np.ndarray,
    errors: np.ndarray,
    rate: float,
) -> None:
    """One running sum of squares for each bag column, shared by its units."""
    for row in range(len(errors)):
        error = errors[row]
        size = np.float32(0)
        for unit in range(len(error)):
            size += error[unit] * error[unit]
        for column in columns[offsets[row] : offsets[row + 1]]:
            squares[column] += size
            step = np.float32(rate) / np.sqrt(squares[column] + np.float32(1))
            vector = vectors[column]
            for unit in range(len(error)):
                vector[unit] -= step * error[unit]


@jit(fastmath=True, error_model="numpy")
def quantized(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    values, scales = np.empty(vectors.shape, np.int8), np.empty(len(vectors), np.float32)
    for row in range(len(vectors)):
        largest = np.float32(1e-20)
        for unit in range(vectors.shape[1]):
            largest = max(largest, abs(vectors[row, unit]))
        scales[row], factor = largest / 127, np.float32(127) / largest
        for unit in range(vectors.shape[1]):
            values[row, unit] = np.rint(vectors[row, unit] * factor)
    return values, scales


@jit()
def summed_rows(vectors: np.ndarray, scales: np.ndarray, offsets: np.ndarray, columns: np.ndarray) -> np.ndarray:
    sums = np.zeros((len(offsets) - 1, vectors.shape[1]), np.float32)
    for row in range(len(sums)):
        total = sums[row]
        for column in columns[offsets[row] : offsets[row + 1]]:
            vector, scale = vectors[column], scales[column]
            for unit in range(len(total)):
                total[unit] += scale * np.float32(vector[unit])
    return sums
