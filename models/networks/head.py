"""From a network's summary of a row's texts, and the row's dense features, to its logits."""

import numpy as np

from ...features.neural.backend import keras, ops
from ...features.neural.linear import Linear
from ...features.neural.runtime import Precision, Tensor


class Head(keras.Layer):
    def __init__(self, inputs: int, units: int, width: int, rng: np.random.Generator, precision: Precision) -> None:
        super().__init__()
        self.hidden = Linear.fresh(inputs, units, rng, Precision(precision.floats))
        # Small at first, so that an untrained head does not disturb the layers below it.
        self.logit = Linear(rng.normal(0, 0.02, (units, width)), np.zeros(width), Precision())

    def __call__(self, summary: Tensor, dense: Tensor) -> Tensor:
        return self.logit(ops.relu(self.hidden(ops.concatenate([summary, dense], axis=1))))
