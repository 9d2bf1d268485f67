"""Attend, compare, aggregate (Parikh et al., 2016)."""

from ...features.neural.backend import ops
from ...features.neural.linear import NewLinear
from ...features.neural.runtime import Tensor
from .word_network import Body, WordLearner, align, contrast


class _AttendCompareAggregate(Body):
    def __init__(self, units: int, linear: NewLinear) -> None:
        super().__init__(units, linear)
        self.attend = linear(units, units)
        self.compare = [linear(4 * units, units), linear(units, units)]
        self.outputs = units

    def __call__(self, words: Tensor, present: Tensor, sides: int) -> Tensor:
        keys = ops.relu(self.attend(words)) * (2 * self.outputs**-0.25)
        compared = contrast(words, align(keys, words, present, sides))
        for layer in self.compare:
            compared = ops.relu(layer(compared))
        # The paper's plain sum would saturate the head on long texts.
        return ops.sum(compared * present, axis=1) * ops.rsqrt(ops.sum(present, axis=1) + 1) / 2


class DecomposableAttention(WordLearner):
    body = _AttendCompareAggregate
