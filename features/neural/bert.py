"""A BERT encoder, over lines that may each hold several sequences."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from .backend import keras, ops
from .checkpoint import Architecture, read_architecture, read_weights
from .linear import Linear, product, weight
from .runtime import Precision, Tensor
from .wordpieces import SHARED_GAIN

Weights = Mapping[str, np.ndarray]
# Finite, so that a query with nothing to attend to still gives numbers.
HIDDEN = -1e9


class _Normalization(keras.Layer):
    def __init__(self, weights: Weights, name: str, epsilon: float) -> None:
        super().__init__()
        self.scale = weight(self, weights[f"{name}.LayerNorm.weight"])
        self.shift = weight(self, weights[f"{name}.LayerNorm.bias"])
        self.epsilon = epsilon

    def __call__(self, tokens: Tensor) -> Tensor:
        centred = tokens - ops.mean(tokens, axis=-1, keepdims=True)
        variance = ops.mean(centred * centred, axis=-1, keepdims=True)
        return centred * ops.rsqrt(variance + self.epsilon) * self.scale + self.shift


class _Block(keras.Layer):
    def __init__(self, weights: Weights, name: str, shape: Architecture, precision: Precision) -> None:
        super().__init__()

        def linear(part: str) -> Linear:
            return Linear(weights[f"{name}.{part}.weight"].T, weights[f"{name}.{part}.bias"], precision)

        self.query, self.key, self.value = (linear(f"attention.self.{p}") for p in ("query", "key", "value"))
        self.mix = linear("attention.output.dense")
        self.expand, self.contract = linear("intermediate.dense"), linear("output.dense")
        self.after_attention = _Normalization(weights, f"{name}.attention.output", shape.epsilon)
        self.after_feed_forward = _Normalization(weights, f"{name}.output", shape.epsilon)
        self.heads, self.floats = shape.heads, precision.floats

    def __call__(self, queries: Tensor, tokens: Tensor, mask: Tensor) -> Tensor:
        def by_head(values: Tensor, axes: tuple[int, ...] = (0, 2, 1, 3)) -> Tensor:
            return ops.transpose(ops.reshape(values, (*values.shape[:2], self.heads, -1)), axes)

        scale = (tokens.shape[-1] / self.heads) ** -0.5
        scores = product(by_head(self.query(queries) * scale), by_head(self.key(tokens), (0, 2, 3, 1)), self.floats)
        attended = product(ops.softmax(scores + mask), by_head(self.value(tokens)), self.floats)
        attended = ops.reshape(ops.transpose(attended, (0, 2, 1, 3)), queries.shape)
        queries = self.after_attention(queries + self.mix(attended))
        return self.after_feed_forward(queries + self.contract(ops.gelu(self.expand(queries), False)))


class Bert(keras.Layer):
    """Reads what `WordPieces.lay_out` gives."""

    def __init__(self, folder: Path, precision: Precision, layers: int | None = None) -> None:
        super().__init__()
        shape, weights = read_architecture(folder), read_weights(folder)
        self.hidden = shape.hidden
        # Half of a small BERT's weights, of which a step would touch almost none.
        self.words = weight(self, weights["embeddings.word_embeddings.weight"], trainable=False)
        self.positions = weight(self, weights["embeddings.position_embeddings.weight"])
        self.types = weight(self, weights["embeddings.token_type_embeddings.weight"])
        # Not in the pretrained model: added to the tokens that both texts have, and learned in fine-tuning.
        self.shared = weight(self, np.zeros(shape.hidden))
        self.normalization = _Normalization(weights, "embeddings", shape.epsilon)
        self.blocks = [
            _Block(weights, f"encoder.layer.{number}", shape, precision)
            for number in range(min(layers or shape.layers, shape.layers))
        ]

    def _before_last_block(self, inputs: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
        tokens = self.normalization(
            ops.take(self.words, inputs["ids"], axis=0)
            + ops.take(self.positions, inputs["positions"], axis=0)
            + ops.take(self.types, ops.minimum(inputs["types"], self.types.shape[0] - 1), axis=0)
            + ops.cast(inputs["shared"], "float32")[..., None] * self.shared * SHARED_GAIN
        )
        owners = inputs["owners"]
        mask = ops.where(owners[:, None, :, None] == owners[:, None, None, :], 0.0, HIDDEN)
        for block in self.blocks[:-1]:
            tokens = block(tokens, tokens, mask)
        return tokens, mask

    def starts(self, inputs: Mapping[str, Tensor]) -> Tensor:
        """Each slot's [CLS] vector. The last block computes nothing else."""
        tokens, mask = self._before_last_block(inputs)
        pick = ops.one_hot(inputs["starts"], tokens.shape[1])
        starts = self.blocks[-1](ops.matmul(pick, tokens), tokens, ops.matmul(pick, mask[:, 0])[:, None])
        return ops.reshape(starts, (-1, self.hidden))

    def sums(self, inputs: Mapping[str, Tensor]) -> Tensor:
        """The sum of each line's token vectors."""
        tokens, mask = self._before_last_block(inputs)
        present = ops.cast(inputs["owners"] >= 0, "float32")[..., None]
        return ops.sum(self.blocks[-1](tokens, tokens, mask) * present, axis=1)
