"""A blend of several models' class probabilities: a weight for each model, and a shift for each class."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from .learner import Batch, Context, State

# Pulls the weights towards the models' plain mean. It is set against the summed log loss.
_PENALTY = 1.0


class ClassBlend:
    handles_classes = True

    def __init__(self, context: Context) -> None:
        self._width = context.width

    def fit(self, batch: Batch, labels: np.ndarray) -> None:
        logarithms, truth = self._by_model(batch), np.eye(self._width)[labels]
        models = logarithms.shape[1]
        centre = np.r_[np.full(models, 1 / models), np.zeros(self._width)]

        def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
            blended = _blended(logarithms, weights)
            errors, offset = np.exp(blended) - truth, weights - centre
            gradient = np.r_[np.einsum("rmc,rc->m", logarithms, errors), errors.sum(axis=0)]
            return -np.sum(blended * truth) + _PENALTY / 2 * offset @ offset, gradient + _PENALTY * offset

        bounds = [(0, None)] * models + [(None, None)] * self._width
        self._weights = minimize(loss_and_gradient, centre, jac=True, bounds=bounds).x

    def predict(self, batch: Batch) -> np.ndarray:
        return np.exp(_blended(self._by_model(batch), self._weights))

    def state(self) -> State:
        return {"weights": self._weights}

    def restore(self, state: State) -> None:
        self._weights = state["weights"]

    def _by_model(self, batch: Batch) -> np.ndarray:
        return batch.dense.astype(np.float64).reshape(len(batch), -1, self._width)


def _blended(logarithms: np.ndarray, weights: np.ndarray) -> np.ndarray:
    of_models, shifts = np.split(weights, [logarithms.shape[1]])
    return log_softmax(np.einsum("rmc,m->rc", logarithms, of_models) + shifts, axis=1)
