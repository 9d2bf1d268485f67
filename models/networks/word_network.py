"""What the three networks on word vectors share.

Their tensors hold all the first texts of a tile, then all the second, so that a shared layer runs once.
Where a row has one text, that text is aligned with itself.
"""

from abc import abstractmethod

import numpy as np
import pyarrow as pa

from ...features.neural.backend import keras, ops
from ...features.neural.batching import EMPTY, Sequences, Tile, bucketed
from ...features.neural.bert import HIDDEN
from ...features.neural.linear import Linear, NewLinear, weight
from ...features.neural.runtime import Precision, Tensor, start
from ..learner import Context
from . import plan
from .head import Head
from .keras_network import KerasNetwork
from .training import Inputs, NetworkLearner, TokenRows
from .words import Vocabulary

_PREDICTION_TOKENS = 1024
# The corrections start from zero and each is seldom seen, so they learn faster than the other weights.
_CORRECTION_GAIN = 3.0


def align(keys: Tensor, values: Tensor, present: Tensor, sides: int) -> Tensor:
    """For each word, the other text's `values`, weighted by how well the two words' `keys` agree."""

    def other(both: Tensor) -> Tensor:
        return ops.concatenate(ops.split(both, sides)[::-1])

    scores = ops.matmul(keys, ops.transpose(other(keys), (0, 2, 1)))
    hidden = HIDDEN * (1 - ops.transpose(other(present), (0, 2, 1)))
    return ops.matmul(ops.softmax(scores + hidden), other(values * present))


def contrast(own: Tensor, aligned: Tensor) -> Tensor:
    return ops.concatenate([own, aligned, own - aligned, own * aligned], axis=-1)


def average(words: Tensor, present: Tensor) -> Tensor:
    return ops.sum(words * present, axis=1) / ops.maximum(ops.sum(present, axis=1), 1.0)


def maximum(states: Tensor, present: Tensor) -> Tensor:
    """Of LSTM states, which lie above -1."""
    return ops.max((states + 1) * present, axis=1) - 1


class Body(keras.Layer):
    """Turns embedded words into one vector for each text."""

    outputs: int

    @abstractmethod
    def __init__(self, units: int, linear: NewLinear) -> None:
        super().__init__()

    @abstractmethod
    def __call__(self, words: Tensor, present: Tensor, sides: int) -> Tensor:
        """`present` is 1 for a word and 0 for padding, shaped to multiply `words`."""


class _Network(keras.Layer):
    def __init__(
        self,
        body: type[Body],
        vectors: np.ndarray,
        sides: int,
        dense_columns: int,
        width: int,
        units: int,
        tuned_words: int,
        rng: np.random.Generator,
        precision: Precision,
    ) -> None:
        super().__init__()

        def linear(inputs: int, outputs: int) -> Linear:
            return Linear.fresh(inputs, outputs, rng, precision)

        self.vectors = weight(self, vectors, trainable=False)
        self.projection = linear(vectors.shape[1], units)
        self.shared = weight(self, rng.normal(0, 0.5, units))
        # Frequent words have a row each, and all the others share the last.
        self.corrections = weight(self, np.zeros((min(tuned_words + 1, len(vectors)), units)))
        self.body = body(units, linear)
        self.sides = sides
        summary = self.body.outputs * (3 if sides == 2 else 1)
        self.head = Head(summary + dense_columns, 2 * units, width, rng, precision)

    def __call__(self, inputs: Inputs) -> Tensor:
        words = self.projection(ops.take(self.vectors, inputs["rows"], axis=0))
        tuned_rows = ops.minimum(inputs["rows"], self.corrections.shape[0] - 1)
        words += _CORRECTION_GAIN * ops.take(self.corrections, tuned_rows, axis=0)
        words += inputs["shared"] * self.shared
        summary = self.body(words, inputs["present"], self.sides)
        if self.sides == 2:
            first, second = ops.split(summary, 2)
            # Symmetric, so the order of the texts cannot matter.
            summary = ops.concatenate([first + second, ops.abs(first - second), first * second], axis=1)
        return self.head(summary, inputs["dense"])


class WordLearner(NetworkLearner):
    form = "clean"
    body: type[Body]

    def __init__(
        self,
        context: Context,
        *,
        units: int,
        tuned_words: int,
        epochs: float | None,
        max_tokens: int | None,
        batch_size: int,
        learning_rate: float,
        mark_shared_words: bool,
        precision: str,
    ) -> None:
        # The head is symmetric, so swapping would show nothing new.
        super().__init__(context, swap=False)
        self.learning_rate = learning_rate
        self._units, self._epochs, self._max_tokens, self._batch_size = units, epochs, max_tokens, batch_size
        self._tuned_words, self._mark_shared_words = tuned_words, mark_shared_words
        self._floats = start(context.threads, precision).floats
        self._vocabulary = Vocabulary(context.files["word_vectors"])

    def encode(self, texts: pa.Array) -> Sequences:
        return self._vocabulary.encode(texts)

    def cut(self, texts: Sequences) -> TokenRows:
        texts = texts.cut(self._widths[-1])
        return TokenRows(texts, texts.lengths.reshape(self.sides, -1).max(axis=0))

    def token_limit(self, lengths: np.ndarray) -> int:
        return plan.word_limit(lengths, self._max_tokens)

    def build(self, rows: int, limit: int, dense_columns: int, rng: np.random.Generator) -> KerasNetwork:
        self.epochs = self._epochs or plan.word_epochs(rows)
        self.xla = plan.repays_compiling(rows)
        self._widths = plan.word_widths(limit, rows)
        precision = Precision(self._floats if self.xla else "float32")
        sizes = self.sides, dense_columns, self.context.width, self._units, self._tuned_words
        return KerasNetwork(_Network(self.body, self._vocabulary.vectors, *sizes, rng, precision), self.xla)

    def training_tiles(self, widths: np.ndarray, rng: np.random.Generator) -> list[Tile]:
        typical = plan.mean_width(widths, self._widths)
        return bucketed(widths, self._widths, round(self._batch_size * typical), rng)

    def prediction_tiles(self, widths: np.ndarray) -> list[Tile]:
        return bucketed(widths, self._widths, _PREDICTION_TOKENS)

    def lay_out(self, tile: Tile, *sides: Sequences) -> dict[str, np.ndarray]:
        ids = np.concatenate([side.padded(tile.width) for side in sides])
        shared = np.zeros(ids.shape, bool)
        if self._mark_shared_words and self.sides == 2:
            first, second = np.split(ids, 2)
            same = first[:, :, None] == second[:, None]
            shared = np.concatenate([same.any(axis=2), same.any(axis=1)])
        return {
            "rows": self._vocabulary.vector_rows(ids),
            "present": (ids != EMPTY).astype(np.float32)[..., None],
            "shared": shared.astype(np.float32)[..., None],
        }
