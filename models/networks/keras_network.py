"""Training and running a Keras layer that gives logits."""

import numpy as np

from ...features.neural.backend import keras, ops
from ...features.neural.linear import freeze
from ...features.neural.runtime import Tensor, compiled, gradients
from ..learner import State
from . import plan
from .training import Inputs


class _Adam:
    """AdamW with a clipped gradient. Keras's own takes longer to trace than a small fit takes to run."""

    def __init__(self, variables: list[keras.Variable]) -> None:
        self.variables = variables
        self.means, self.squares = (
            [keras.Variable(np.zeros(variable.shape, np.float32)) for variable in variables] for _ in range(2)
        )

    def apply(self, found: list[Tensor], rate: Tensor, step: Tensor) -> None:
        clip = ops.rsqrt(ops.maximum(sum(ops.sum(gradient * gradient) for gradient in found), 1.0))
        unbiased_rate = rate * ops.sqrt(1 - 0.99**step) / (1 - 0.9**step)
        decay = 1 - rate * plan.WEIGHT_DECAY
        for variable, gradient, mean, square in zip(self.variables, found, self.means, self.squares, strict=True):
            gradient = gradient * clip
            new_mean = 0.9 * mean.value + 0.1 * gradient
            new_square = 0.99 * square.value + 0.01 * gradient * gradient
            mean.assign(new_mean)
            square.assign(new_square)
            variable.assign(decay * variable.value - unbiased_rate * new_mean * ops.rsqrt(new_square + 1e-14))


def _log_losses(logits: Tensor, targets: Tensor) -> Tensor:
    """With one logit a target is a probability. With several it is the number of a class."""
    if logits.shape[1] == 1:
        return ops.softplus(logits[:, 0]) - targets * logits[:, 0]
    chosen = ops.one_hot(ops.cast(targets, "int32"), logits.shape[1])
    return ops.logsumexp(logits, axis=1) - ops.sum(chosen * logits, axis=1)


class KerasNetwork:
    def __init__(self, layer: keras.Layer, xla: bool) -> None:
        self._layer, self._xla = layer, xla
        self._steps = 0

    def _compile_step(self) -> None:
        optimizer = _Adam(self._layer.trainable_variables)

        def step(
            inputs: Inputs, offsets: Tensor, targets: Tensor, shares: Tensor, rate: Tensor, number: Tensor
        ) -> None:
            def loss() -> Tensor:
                return ops.sum(shares * _log_losses(self._layer(inputs) + offsets, targets))

            optimizer.apply(gradients(loss, optimizer.variables), rate, number)

        self._step = compiled(step, self._xla)

    def learn(self, inputs: Inputs, offsets: np.ndarray, targets: np.ndarray, shares: np.ndarray, rate: float) -> None:
        if not self._steps:
            self._compile_step()
        self._steps += 1
        self._step(inputs, offsets, targets, shares, np.array(rate, np.float32), np.array(self._steps, np.float32))

    def finish(self) -> None:
        if self._steps:
            del self._step  # It holds the optimizer's two copies of the weights.
        freeze(self._layer)
        self._logits = compiled(self._layer.__call__, self._xla)

    def logits(self, inputs: Inputs) -> np.ndarray:
        return np.asarray(self._logits(inputs))

    def state(self) -> State:
        return {f"variable.{number}": found.numpy() for number, found in enumerate(self._layer.trainable_variables)}

    def restore(self, state: State) -> None:
        for number, variable in enumerate(self._layer.trainable_variables):
            variable.assign(state[f"variable.{number}"])
