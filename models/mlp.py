"""A two-layer perceptron over dense columns and sparse bags.

Written out in NumPy: a batch then touches only its own bag columns, and a fold takes seconds.
"""

from copy import deepcopy
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse
from scipy.special import expit

from .design import Design
from .learner import Batch, Context

_BATCH_ROWS = 256
_SECOND_UNITS = 32
# Small tables get smaller batches and several passes to a cycle, to reach this many updates.
_FEWEST_UPDATES = 100


class MLP:
    """A second pass over the bags only memorises them. So each cycle learns the bags' vectors afresh, keeps
    the dense layers, and adds one network to the average."""

    def __init__(self, context: Context, units: int, cycles: int, learning_rate: float, bag_rate: float) -> None:
        self._random = np.random.default_rng(context.seed)
        self._units, self._cycles, self._learning_rate, self._bag_rate = units, cycles, learning_rate, bag_rate

    def fit(self, batch: Batch, labels: np.ndarray) -> None:
        self._design = Design(batch)
        dense, bags = self._design.parts(batch)
        shapes = [(dense.shape[1], self._units), (self._units, _SECOND_UNITS), (_SECOND_UNITS, 1)]
        weights = [self._random.standard_normal(shape, np.float32) / (1 + shape[0]) ** 0.5 for shape in shapes]
        # Positive, so that units are alive even when there are only bags, whose vectors start at zero.
        biases = [self._random.random(shape[1], np.float32) / 10 for shape in shapes]
        biases[-1][:] = np.log(labels.mean() / (1 - labels.mean()))
        self._networks: list[_Network] = []
        for _ in range(self._cycles):
            network = _Network(weights, biases, np.zeros((bags.shape[1], self._units), np.float32))
            self._train(network, dense, bags, labels.astype(np.float32))
            self._networks.append(network)
            weights, biases = deepcopy((weights, biases))

    def predict(self, batch: Batch) -> np.ndarray:
        inputs = self._design.parts(batch)
        return expit(np.mean([network.layers(*inputs)[-1][:, 0] for network in self._networks], axis=0))

    def _train(self, network: "_Network", dense: np.ndarray, bags: sparse.csr_array, labels: np.ndarray) -> None:
        per_pass = -(-len(labels) // int(np.clip(len(labels) // _FEWEST_UPDATES, 16, _BATCH_ROWS)))
        passes = int(np.clip(_FEWEST_UPDATES // per_pass, 1, 3))
        batches = [
            rows for _ in range(passes) for rows in np.array_split(self._random.permutation(len(labels)), per_pass)
        ]
        parameters = network.weights + network.biases
        moments = [np.zeros((2, parameter.size), np.float32) for parameter in parameters]
        squares = np.zeros(len(network.vectors), np.float32)
        for update, rows in enumerate(batches):
            rate = self._learning_rate * min((update + 1) / min(20, len(batches)), 1 - update / len(batches))
            some = bags[rows]
            gradients, into_bags = network.gradients(dense[rows], some, labels[rows])
            for parameter, gradient, moment in zip(parameters, gradients, moments, strict=True):
                _adam(parameter.ravel(), gradient.ravel(), moment, rate, update + 1)
            _adagrad(network.vectors, squares, some.indptr, some.indices, into_bags, self._bag_rate)


class _Network(NamedTuple):
    weights: list[np.ndarray]
    biases: list[np.ndarray]
    vectors: np.ndarray

    def layers(self, dense: np.ndarray, bags: sparse.csr_array) -> list[np.ndarray]:
        first = np.maximum(dense @ self.weights[0] + bags @ self.vectors + self.biases[0], 0)
        second = np.maximum(first @ self.weights[1] + self.biases[1], 0)
        return [dense, first, second, second @ self.weights[2] + self.biases[2]]

    def gradients(
        self, dense: np.ndarray, bags: sparse.csr_array, labels: np.ndarray
    ) -> tuple[list[np.ndarray], np.ndarray]:
        """Those of the weights and the biases, and that of each row's first layer."""
        *layers, logits = self.layers(dense, bags)
        errors = [expit(logits) - labels[:, None]]
        for depth in (2, 1):
            errors.insert(0, errors[0] @ self.weights[depth].T * (layers[depth] > 0))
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
