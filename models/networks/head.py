"""From a network's summary of a pair, and the pair's dense features, to a logit."""

import keras
import numpy as np
from keras import ops

from ...features.neural.linear import Linear
from ...features.neural.runtime import Precision, Tensor


class Head(keras.Layer):
    def __init__(self, inputs: int, units: int, rng: np.random.Generator, precision: Precision) -> None:
        super().__init__()
        self.hidden = Linear.fresh(inputs, units, rng, Precision(precision.floats))
        # Small at first, so that an untrained head does not disturb the layers below it.
        self.logit = Linear(rng.normal(0, 0.02, (units, 1)), np.zeros(1), Precision())

    def __call__(self, summary: Tensor, dense: Tensor) -> Tensor:
        return self.logit(ops.relu(self.hidden(ops.concatenate([summary, dense], axis=1))))[:, 0]
