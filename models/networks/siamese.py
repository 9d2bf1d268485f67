"""One recurrent encoder reads each text by itself; the head compares the two vectors."""

from ...features.neural.linear import NewLinear
from ...features.neural.runtime import Tensor
from .recurrent import BiLSTM
from .word_network import Body, WordLearner, maximum


class _Encoder(Body):
    def __init__(self, units: int, linear: NewLinear) -> None:
        super().__init__(units, linear)
        self.encode = BiLSTM(units, units, linear)
        self.outputs = units

    def __call__(self, words: Tensor, present: Tensor, sides: int) -> Tensor:
        return maximum(self.encode(words, present), present)


class Siamese(WordLearner):
    body = _Encoder
