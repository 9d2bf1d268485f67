"""A two-layer perceptron over dense columns and sparse bags.

Written out in NumPy: a batch then touches only its own bag columns, and a fold takes seconds.
"""

import numpy as np
from numba import njit
from scipy import sparse
from scipy.special import expit

from .known_columns import KnownColumns
from .learner import Batch, Context
from .scaling import Scaler

_BATCH_ROWS = 256
_SECOND_UNITS = 32
# Small tables get smaller batches and more epochs, to reach this many updates.
_FEWEST_UPDATES = 300


class MLP:
    def __init__(
        self,
        context: Context,
        units: int,
        epochs: int,
        learning_rate: float,
        bag_rate: float,
        bag_dropout: float,
    ) -> None:
        self._random = np.random.default_rng(context.seed)
        self._units, self._epochs, self._learning_rate = units, epochs, learning_rate
        self._bag_rate, self._bag_dropout = bag_rate, bag_dropout

    def fit(self, batch: Batch, labels: np.ndarray) -> None:
        self._scale = Scaler(batch.dense)
        self._narrow = None if batch.bags is None else KnownColumns(batch.bags)
        dense, bags = self._prepare(batch)
        shapes = [(dense.shape[1], self._units), (self._units, _SECOND_UNITS), (_SECOND_UNITS, 1)]
        self._weights = [
            self._random.standard_normal(shape, np.float32) / (1 + shape[0]) ** 0.5 for shape in shapes
        ]
        self._biases = [np.zeros(shape[1], np.float32) for shape in shapes]
        self._biases[-1] += np.log(labels.mean() / (1 - labels.mean()))
        self._vectors = np.zeros((bags.shape[1], self._units), np.float32)
        if not dense.shape[1]:
            # With no dense input to do it, this tells the units apart.
            self._biases[0] += self._random.random(self._units, np.float32) / 10

        size = int(np.clip(len(labels) // 100, 16, _BATCH_ROWS))
        per_epoch = -(-len(labels) // size)
        epochs = max(self._epochs, min(10, _FEWEST_UPDATES // per_epoch))
        parameters = self._weights + self._biases
        moments = [np.zeros((2, parameter.size), np.float32) for parameter in parameters]
        squares = np.zeros(len(self._vectors), np.float32)
        targets = labels.astype(np.float32)
        order = [np.array_split(self._random.permutation(len(labels)), per_epoch) for _ in range(epochs)]
        for update, rows in enumerate(rows for epoch in order for rows in epoch):
            pace = min((update + 1) / 20, 1 - update / (epochs * per_epoch))
            some = self._dropped(bags[rows])
            gradients, into_bags = self._gradients(dense[rows], some, targets[rows])
            for parameter, gradient, moment in zip(parameters, gradients, moments, strict=True):
                _adam(parameter.ravel(), gradient.ravel(), moment, self._learning_rate * pace, update + 1)
            _adagrad(self._vectors, squares, some.indptr, some.indices, into_bags, self._bag_rate)

    def predict(self, batch: Batch) -> np.ndarray:
        return expit(self._forward(*self._prepare(batch))[-1][:, 0])

    def _prepare(self, batch: Batch) -> tuple[np.ndarray, sparse.csr_array]:
        if self._narrow is None or batch.bags is None:
            return self._scale(batch.dense), sparse.csr_array((len(batch), 1), dtype=np.float32)
        return self._scale(batch.dense), self._narrow(batch.bags)

    def _dropped(self, bags: sparse.csr_array) -> sparse.csr_array:
        bags.data *= (self._random.random(bags.nnz, np.float32) >= self._bag_dropout) / np.float32(
            1 - self._bag_dropout
        )
        bags.eliminate_zeros()
        return bags

    def _forward(self, dense: np.ndarray, bags: sparse.csr_array) -> list[np.ndarray]:
        first = np.maximum(dense @ self._weights[0] + bags @ self._vectors + self._biases[0], 0)
        second = np.maximum(first @ self._weights[1] + self._biases[1], 0)
        return [dense, first, second, second @ self._weights[2] + self._biases[2]]

    def _gradients(
        self, dense: np.ndarray, bags: sparse.csr_array, targets: np.ndarray
    ) -> tuple[list[np.ndarray], np.ndarray]:
        """Those of the weights and the biases, and that of each row's first layer."""
        *layers, logits = self._forward(dense, bags)
        errors = [expit(logits) - targets[:, None]]
        for depth in (2, 1):
            errors.insert(0, errors[0] @ self._weights[depth].T * (layers[depth] > 0))
        weights = [layer.T @ error for layer, error in zip(layers, errors, strict=True)]
        return weights + [error.sum(axis=0) for error in errors], errors[0]


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _adam(parameter: np.ndarray, gradient: np.ndarray, moments: np.ndarray, rate: float, update: int) -> None:
    step = np.float32(rate * np.sqrt(1 - 0.999**update) / (1 - 0.9**update))
    mean, square = moments[0], moments[1]
    for i in range(len(parameter)):
        # The small addition keeps a dead unit's moments from decaying into slow subnormal numbers.
        value = gradient[i] + np.float32(1e-15)
        mean[i] += np.float32(0.1) * (value - mean[i])
        square[i] += np.float32(0.001) * (value * value - square[i])
        parameter[i] -= step * mean[i] / (np.sqrt(square[i]) + np.float32(1e-6))


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _adagrad(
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
