"""A pretrained encoder, fine-tuned on a row's texts at once. Importing this loads neither TensorFlow nor PyTorch."""

import numpy as np
import pyarrow as pa

from ...features.neural.batching import Sequences, Tile, bucketed, kept_pieces, ladder, packed, row_lengths
from ...features.neural.checkpoint import read_architecture, require_transformers, runs_on_torch
from ...features.neural.wordpieces import WordPieces
from ..learner import Context, State, under
from . import plan
from .training import Network, NetworkLearner, TokenRows

_PREDICTION_TOKENS = 512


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
        self._learning_rate, self._precision = learning_rate, precision
        self._layers, self._epochs, self._max_tokens, self._batch_size = layers, epochs, max_tokens, batch_size
        self._folder = context.files["pretrained"]
        self._pieces = WordPieces(self._folder, context.threads)
        self._on_torch: bool | None = None

    def restore(self, state: State) -> None:
        """On the library that trained it, whatever this machine would choose."""
        self._on_torch = bool(under("torch", state))
        if self._on_torch:
            require_transformers("this model was trained with PyTorch")
        super().restore(state)

    def encode(self, texts: pa.Array) -> Sequences:
        return self._pieces.encode(texts)

    def cut(self, texts: Sequences) -> TokenRows:
        kept = kept_pieces(texts.lengths, self._limit, self.sides)
        return TokenRows(texts.cut(kept), row_lengths(kept, self.sides))

    def token_limit(self, lengths: np.ndarray) -> int:
        return plan.piece_limit(lengths, self._max_tokens, self._folder, self.sides)

    def build(self, rows: int, limit: int, dense_columns: int, rng: np.random.Generator) -> Network:
        if self._on_torch is None:
            self._on_torch = runs_on_torch(self._folder)
        self._limit = limit
        self.epochs = self._epochs or plan.cross_encoder_epochs(rows)
        hidden = read_architecture(self._folder).hidden
        self.learning_rate = self._learning_rate or plan.cross_encoder_learning_rate(rows, hidden)
        return (
            self._torch_network(dense_columns, rng) if self._on_torch else self._keras_network(rows, dense_columns, rng)
        )

    def _keras_network(self, rows: int, dense_columns: int, rng: np.random.Generator) -> Network:
        from ...features.neural.bert import Bert
        from ...features.neural.runtime import start
        from .keras_bert import BertWithHead
        from .keras_network import KerasNetwork

        self._widths, self._prediction_tokens = plan.piece_widths(self._limit, rows), _PREDICTION_TOKENS
        self._lay_out = self._pieces.lay_out
        precision = start(self.context.threads, self._precision)
        bert = Bert(self._folder, precision, self._layers)
        return KerasNetwork(BertWithHead(bert, dense_columns, self.context.width, rng, precision), xla=True)

    def _torch_network(self, dense_columns: int, rng: np.random.Generator) -> Network:
        from ...features.neural.torch_model import TorchModel
        from .torch_network import TorchNetwork

        model = TorchModel(self._folder, self.context.threads, self._precision, self._layers)
        network = TorchNetwork(model, dense_columns, self.context.width, rng)
        self._widths, self._prediction_tokens = ladder(self._limit, per_doubling=2), model.batch_tokens
        self._lay_out = network.lay_out
        return network

    def training_tiles(self, widths: np.ndarray, rng: np.random.Generator) -> list[Tile]:
        batch_size = self._batch_size or plan.cross_encoder_batch_size(len(widths))
        if self._on_torch:
            return bucketed(widths, self._widths, round(batch_size * plan.mean_width(widths, self._widths)), rng)
        # Wider lines pack better, but attention costs the square of the width.
        return packed(widths, max(self._limit, plan.round_up(2.1 * widths.mean())), batch_size, rng)

    def prediction_tiles(self, widths: np.ndarray) -> list[Tile]:
        return bucketed(widths, self._widths, self._prediction_tokens)

    def lay_out(self, tile: Tile, *sides: Sequences) -> dict[str, np.ndarray]:
        return self._lay_out(tile, *sides)
