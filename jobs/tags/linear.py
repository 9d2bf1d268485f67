"""Linear classifiers with the squared hinge loss, fitted by dual coordinate descent (Hsieh et al., 2008).

`cost` is the weight of the loss against the L2 penalty: LIBLINEAR's C. The bias is a feature that is always 1.
"""

from collections.abc import Sequence

import numpy as np

from ...features.core.jit import jit
from .matrices import Matrix

_LANES = 16


def fit_together(
    features: Matrix, is_positive: np.ndarray, cost: float, paces: Sequence[float], random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Weights and biases, with a column for each column of `is_positive`.

    Siblings in a tree learn from the same rows. So each row is read once for all of them, and the processor's
    vector instructions update their weights side by side. There is a pass over the rows for each of `paces`,
    in which each step goes that share of the way to its optimum.
    """
    rows, count = is_positive.shape
    width = -(-count // _LANES) * _LANES
    signs = np.zeros((rows, width), np.int8)
    signs[:, :count] = 2 * is_positive.view(np.int8) - 1
    weights, biases = np.zeros((features.shape[1], width), np.float32), np.zeros(width, np.float32)
    duals, scratch = np.zeros((rows, width), np.float32), np.empty(width, np.float32)
    matrix = features.indptr, features.indices, features.data
    for pace in np.array(paces, np.float32):
        order = random.permutation(rows)
        _sparse_pass(*matrix, order, signs, np.float32(0.5 / cost), pace, weights, biases, duals, scratch)
    return weights[:, :count], biases[:count]


def fit_dense(
    vectors: np.ndarray, rows: np.ndarray, is_positive: np.ndarray, cost: float, passes: int
) -> tuple[np.ndarray, float]:
    """One classifier's weights and bias, from some rows of unit vectors, which come in random order."""
    weights, duals = np.zeros(vectors.shape[1], np.float32), np.zeros(len(rows), np.float32)
    return weights, _dense_passes(vectors, rows, is_positive, np.float32(0.5 / cost), passes, weights, duals)


@jit(fastmath=True, error_model="numpy")
def _sparse_pass(
    offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    order: np.ndarray,
    signs: np.ndarray,
    softness: np.float32,
    pace: np.float32,
    weights: np.ndarray,
    biases: np.ndarray,
    duals: np.ndarray,
    steps: np.ndarray,
) -> None:
    width, one = len(biases), np.float32(1)
    for row in order:
        curvature = one + softness
        for lane in range(width):
            steps[lane] = biases[lane]
        for i in range(offsets[row], offsets[row + 1]):
            column, value = np.uint64(columns[i]), values[i]
            curvature += value * value
            for lane in range(width):
                steps[lane] += value * weights[column, lane]
        for lane in range(width):
            sign, dual = np.float32(signs[row, lane]), duals[row, lane]
            change = max(-dual, (one - sign * steps[lane] - softness * dual) * (pace / curvature))
            duals[row, lane] = dual + change
            steps[lane] = sign * change
        for lane in range(width):
            biases[lane] += steps[lane]
        for i in range(offsets[row], offsets[row + 1]):
            column, value = np.uint64(columns[i]), values[i]
            for lane in range(width):
                weights[column, lane] += value * steps[lane]


@jit(fastmath=True, error_model="numpy")
def _dense_passes(
    vectors: np.ndarray,
    rows: np.ndarray,
    is_positive: np.ndarray,
    softness: np.float32,
    passes: int,
    weights: np.ndarray,
    duals: np.ndarray,
) -> float:
    bias, one = np.float32(0), np.float32(1)
    for _ in range(passes):
        for place in range(len(rows)):
            row, margin, sign = rows[place], bias, one if is_positive[place] else -one
            for i in range(len(weights)):
                margin += weights[i] * vectors[row, i]
            change = max(-duals[place], (one - sign * margin - softness * duals[place]) / (one + one + softness))
            if change != 0:
                duals[place] += change
                bias += sign * change
                for i in range(len(weights)):
                    weights[i] += sign * change * vectors[row, i]
    return float(bias)
