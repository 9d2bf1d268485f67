"""The cross-encoder on Keras, for a plain BERT."""

import numpy as np

from ...features.neural.backend import keras
from ...features.neural.bert import Bert
from ...features.neural.runtime import Precision, Tensor
from .head import Head
from .training import Inputs


class BertWithHead(keras.Layer):
    def __init__(
        self, bert: Bert, dense_columns: int, width: int, rng: np.random.Generator, precision: Precision
    ) -> None:
        super().__init__()
        self.bert = bert
        self.head = Head(bert.hidden + dense_columns, bert.hidden, width, rng, precision)

    def __call__(self, inputs: Inputs) -> Tensor:
        return self.head(self.bert.starts(inputs), inputs["dense"])
