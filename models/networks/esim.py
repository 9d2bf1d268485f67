"""The enhanced sequential inference model (Chen et al., 2017)."""

from ...features.neural.backend import ops
from ...features.neural.linear import NewLinear
from ...features.neural.runtime import Tensor
from .recurrent import BiLSTM
from .word_network import Body, WordLearner, align, average, contrast, maximum


class _EncodeAlignCompose(Body):
    def __init__(self, units: int, linear: NewLinear) -> None:
        super().__init__(units, linear)
        self.encode, self.compose = BiLSTM(units, units, linear), BiLSTM(units, units, linear)
        self.project = linear(4 * units, units)
        self.outputs = 2 * units

    def __call__(self, words: Tensor, present: Tensor, sides: int) -> Tensor:
        encoded = self.encode(words, present)
        compared = ops.relu(self.project(contrast(encoded, align(encoded, encoded, present, sides))))
        composed = self.compose(compared, present)
        return ops.concatenate([average(composed, present), maximum(composed, present)], axis=1)


class ESIM(WordLearner):
    body = _EncodeAlignCompose
