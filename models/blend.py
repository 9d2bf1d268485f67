"""Layer 4: a weighted mean of two models' probabilities."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import expit

from .learner import Batch, Context


class Blend:
    def __init__(self, context: Context, first_weight: float | None) -> None:
        self._given = first_weight

    def fit(self, batch: Batch, labels: np.ndarray) -> None:
        self.weight = self._given if self._given is not None else _likeliest_weight(batch.dense, labels)

    def predict(self, batch: Batch) -> np.ndarray:
        return expit(batch.dense.astype(np.float64)) @ [self.weight, 1 - self.weight]


def _likeliest_weight(logits: np.ndarray, labels: np.ndarray) -> float:
    of_the_label = expit(logits.astype(np.float64) * (2 * labels[:, None] - 1))
    found = minimize_scalar(
        lambda weight: -np.log(of_the_label @ [weight, 1 - weight]).sum(),
        bounds=(0, 1),
        options={"xatol": 1e-3},
    )
    return float(found.x)
