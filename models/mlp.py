"""A two-layer perceptron over dense columns and sparse bags.

Written out in NumPy: a batch then touches only its own bag columns, and a fold takes seconds.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from ..features.core.jit import jit
from .bag_vectors import adagrad, quantized, summed_rows
from .design import Design
from .learner import Batch, Context, State, nested, under

_BATCH_ROWS = 256
_SECOND_UNITS = 32
# Small tables get smaller batches and several passes to a cycle, to reach this many updates.
_FEWEST_UPDATES = 100


class MLP:
    """A second pass over the bags only memorises them. So each cycle learns the bags' vectors afresh, keeps
    the dense layers, and adds one network to the average."""

    def __init__(
        self, context: Context, units: int, cycles: int, learning_rate: float, bag_rate: float, bag_rows: int
    ) -> None:
        self._random, self._bag_rows = np.random.default_rng(context.seed), bag_rows
        self._units, self._cycles, self._learning_rate, self._bag_rate = units, cycles, learning_rate, bag_rate

    def fit(self, batch: Batch, labels: np.ndarray) -> None:
        self._design = Design.of(batch, self._bag_rows)
        dense, bags = self._design.parts(batch)
        shapes = [(dense.shape[1], self._units), (self._units, _SECOND_UNITS), (_SECOND_UNITS, 1)]
        weights = [self._random.standard_normal(shape, np.float32) / (1 + shape[0]) ** 0.5 for shape in shapes]
        # Positive, so that units are alive even when there are only bags, whose vectors start at zero.
        biases = [self._random.random(shape[1], np.float32) / 10 for shape in shapes]
        biases[-1][:] = np.log(labels.mean() / (1 - labels.mean()))
        self._networks: list[State] = []
        for _ in range(self._cycles):
            network = _Network(weights, biases, np.zeros((bags.shape[1], self._units), np.float32))
            self._train(network, dense, bags, labels.astype(np.float32))
            self._networks.append(network.frozen())

    def predict(self, batch: Batch) -> np.ndarray:
        dense, bags = self._design.parts(batch)
        # In float32, the last digits of a product would depend on the size of the batch.
        dense = dense.astype(np.float64)
        logits = np.zeros(len(batch))
        for network in self._networks:
            summed = summed_rows(network["vectors"], network["scales"], bags.indptr, bags.indices)
            weights, biases = ([network[f"{kind}{depth}"] for depth in range(3)] for kind in ("weights", "biases"))
            logits += _layers(weights, biases, dense, summed)[-1][:, 0]
        return expit(logits / len(self._networks))

    def state(self) -> State:
        parts = [nested(f"network{cycle}", network) for cycle, network in enumerate(self._networks)]
        return self._design.state() | {name: array for part in parts for name, array in part.items()}

    def restore(self, state: State) -> None:
        self._design = Design.restored(state)
        self._networks = [under(f"network{cycle}", state) for cycle in range(self._cycles)]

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
            adagrad(network.vectors, squares, some.indptr, some.indices, into_bags, self._bag_rate)


def _layers(
    weights: list[np.ndarray], biases: list[np.ndarray], dense: np.ndarray, summed_bags: np.ndarray
) -> list[np.ndarray]:
    first = np.maximum(dense @ weights[0] + summed_bags + biases[0], 0)
    second = np.maximum(first @ weights[1] + biases[1], 0)
    return [dense, first, second, second @ weights[2] + biases[2]]


class _Network(NamedTuple):
    weights: list[np.ndarray]
    biases: list[np.ndarray]
    vectors: np.ndarray

    def frozen(self) -> State:
        """A copy. The bags' vectors are nearly all of its size, so they get one byte to a value."""
        vectors, scales = quantized(self.vectors)
        state = {"vectors": vectors, "scales": scales}
        for depth, (weights, biases) in enumerate(zip(self.weights, self.biases, strict=True)):
            state |= {f"weights{depth}": weights.copy(), f"biases{depth}": biases.copy()}
        return state

    def gradients(
        self, dense: np.ndarray, bags: sparse.csr_array, labels: np.ndarray
    ) -> tuple[list[np.ndarray], np.ndarray]:
        """Those of the weights and the biases, and that of each row's first layer."""
        *layers, logits = _layers(self.weights, self.biases, dense, bags @ self.vectors)
        errors = [expit(logits) - labels[:, None]]
        for depth in (2, 1):
            errors.insert(0, errors[0] @ self.weights[depth].T * (layers[depth] > 0))
        weights = [layer.T @ error for layer, error in zip(layers, errors, strict=True)]
        return weights + [error.sum(axis=0) for error in errors], errors[0]


@jit(fastmath=True, error_model="numpy")
def _adam(parameter: np.ndarray, gradient: np.ndarray, moments: np.ndarray, rate: float, update: int) -> None:
    step = np.float32(rate * np.sqrt(1 - 0.999**update) / (1 - 0.9**update))
    mean, square = moments[0], moments[1]
    for i in range(len(parameter)):
        # The small addition keeps a dead unit's moments from decaying into slow subnormal numbers.
        value = gradient[i] + np.float32(1e-15)
        mean[i] += np.float32(0.1) * (value - mean[i])
        square[i] += np.float32(0.001) * (value * value - square[i])
        parameter[i] -= step * mean[i] / (np.sqrt(square[i]) + np.float32(1e-6))
