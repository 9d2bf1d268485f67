"""A pretrained BERT, fine-tuned on a row's texts at once."""

import numpy as np
import pyarrow as pa

from ...features.neural.backend import keras
from ...features.neural.batching import Sequences, Tile, bucketed, kept_pieces, packed, row_lengths
from ...features.neural.bert import Bert
from ...features.neural.runtime import Precision, Tensor, start
from ...features.neural.wordpieces import WordPieces
from ..learner import Context
from . import plan
from .head import Head
from .training import Inputs, NetworkLearner, TokenRows

_PREDICTION_TOKENS = 512


class _Network(keras.Layer):
    def __init__(
        self, bert: Bert, dense_columns: int, width: int, rng: np.random.Generator, precision: Precision
    ) -> None:
        super().__init__()
        self.bert = bert
        self.head = Head(bert.hidden + dense_columns, bert.hidden, width, rng, precision)

    def __call__(self, inputs: Inputs) -> Tensor:
        return self.head(self.bert.starts(inputs), inputs["dense"])


class CrossEncoder(NetworkLearner):
    form = "text"

    def __init__(
        self,
        context: Context,
        *,
        layers: int | None,
        epochs: float | None,
        max_tokens: int | None,
        batch_size: int | None,
        learning_rate: float | None,
        swap: bool,
        precision: str,
    ) -> None:
        super().__init__(context, swap)
        self._learning_rate = learning_rate
        self._layers, self._epochs, self._max_tokens, self._batch_size = layers, epochs, max_tokens, batch_size
        self._precision = start(context.threads, precision)
        self._folder = context.files["pretrained"]
        self._pieces = WordPieces(self._folder, context.threads)

    def encode(self, texts: pa.Array) -> Sequences:
        return self._pieces.encode(texts)

    def cut(self, texts: Sequences) -> TokenRows:
        kept = kept_pieces(texts.lengths, self._limit, self.sides)
        return TokenRows(texts.cut(kept), row_lengths(kept, self.sides))

    def token_limit(self, lengths: np.ndarray) -> int:
        return plan.piece_limit(lengths, self._max_tokens, self._folder, self.sides)

    def build(self, rows: int, limit: int, dense_columns: int, rng: np.random.Generator) -> keras.Layer:
        self._limit, self._widths = limit, plan.piece_widths(limit, rows)
        self.epochs = self._epochs or plan.cross_encoder_epochs(rows)
        self.learning_rate = self._learning_rate or plan.cross_encoder_learning_rate(rows)
        bert = Bert(self._folder, self._precision, self._layers)
        return _Network(bert, dense_columns, self.context.width, rng, self._precision)

    def training_tiles(self, widths: np.ndarray, rng: np.random.Generator) -> list[Tile]:
        # Wider lines pack better, but attention costs the square of the width.
        width = max(self._limit, plan.round_up(2.1 * widths.mean()))
        return packed(widths, width, self._batch_size or plan.cross_encoder_batch_size(len(widths)), rng)

    def prediction_tiles(self, widths: np.ndarray) -> list[Tile]:
        return bucketed(widths, self._widths, _PREDICTION_TOKENS)

    def lay_out(self, tile: Tile, *sides: Sequences) -> dict[str, np.ndarray]:
        return self._pieces.lay_out(tile, *sides)
