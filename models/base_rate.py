"""All that can be learnt when a rare class falls wholly in the predicted fold."""

import numpy as np

from .learner import Batch, State

BASE_RATE = "base_rate"


class BaseRate:
    def fit(self, batch: Batch, labels: np.ndarray) -> None:
        self._rate = np.array([(labels.sum() + 1) / (len(labels) + 2)])

    def predict(self, batch: Batch) -> np.ndarray:
        return self._rate.repeat(len(batch))

    def state(self) -> State:
        return {BASE_RATE: self._rate}

    def restore(self, state: State) -> None:
        self._rate = state[BASE_RATE]
