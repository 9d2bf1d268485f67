"""Sentence vectors from a frozen, pretrained encoder."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Literal

import numpy as np
import pyarrow as pa

from ..errors import InputError
from .neural.batching import EMPTY, Sequences, bucketed, ladder, of_equal_length
from .neural.checkpoint import read_architecture, runs_on_torch
from .neural.device import has_int8
from .neural.frozen import frozen_bert
from .neural.recipe import Recipe, read_recipe
from .neural.wordpieces import WordPieces

Role = Literal["query", "passage"]

_MOST_TOKENS = 256
_TILE_TOKENS = 512
# [CLS] and [SEP].
_SPECIAL_TOKENS = 2
_POOLINGS = {
    "mean": lambda tokens: tokens.mean(axis=1),
    "max": lambda tokens: tokens.max(axis=1),
    "cls": lambda tokens: tokens[:, 0],
    "lasttoken": lambda tokens: tokens[:, -1],
}


class Encoder:
    """Pools and prompts as the model's own files say. Callers add no prefix of their own."""

    def __init__(
        self,
        folder: Path,
        threads: int = 1,
        precision: str = "auto",
        max_tokens: int | None = None,
        stored_prompts: Mapping[str, str] | None = None,
    ) -> None:
        """`folder` comes from `locate` or `readable_model`, or is a stored copy of such a folder.

        A text is cut at `max_tokens`, by default 256, or at the model's own limit if that is lower.
        `stored_prompts` serve only for a model that was stored without a recipe: they are the prompts, by role,
        that it was used with then.
        """
        shape, recipe = read_architecture(folder), read_recipe(folder)
        self.dimensions = shape.hidden
        self._recipe = recipe or Recipe(prompts=dict(stored_prompts or {}))
        if self._recipe.pooling not in _POOLINGS:
            raise InputError(f"the pretrained model pools by '{self._recipe.pooling}'. Known: {', '.join(_POOLINGS)}.")
        self._limit = min(max_tokens or _MOST_TOKENS, self._recipe.max_tokens or shape.positions, shape.positions)
        self._pieces, self._sums = WordPieces(folder, threads), None
        if recipe is None:
            # The runtimes round differently, and what was stored without a recipe learnt from TensorFlow's vectors.
            self._sums = frozen_bert(folder, "sums", threads, precision)
        elif runs_on_torch(folder):
            from .neural.torch_model import TorchModel

            self._tokens = model = TorchModel(folder, threads, precision)
            self._batch_tokens, self._batches_at_once = model.batch_tokens, 1
        else:
            from .neural.onnx_bert import OnnxBert

            self._tokens = OnnxBert(folder, self._pieces, int8=precision == "auto" and has_int8())
            self._batch_tokens, self._batches_at_once = _TILE_TOKENS, threads

    def embed(self, texts: pa.Array, role: Role = "query") -> np.ndarray:
        """A float32 unit vector for each text, whatever the other texts are.

        Texts that are compared with their own kind, as duplicates are, all have the role `query`.
        """
        prompt = self._recipe.prompts.get(role, "")
        pieces = self._encode(texts, prompt).cut(self._limit - _SPECIAL_TOKENS)
        vectors = self._summed(pieces) if self._sums else self._pooled(pieces, self._unpooled_tokens(prompt))
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def _encode(self, texts: pa.Array, prompt: str) -> Sequences:
        if prompt or self._recipe.lowercase:
            prompted = [prompt + text for text in texts.to_pylist()]
            cased = [text.lower() for text in prompted] if self._recipe.lowercase else prompted
            texts = pa.array(cased, pa.large_string())
        return self._pieces.encode(texts)

    def _unpooled_tokens(self, prompt: str) -> int:
        """How many tokens at a text's start are left out of the pooling."""
        if self._recipe.pools_prompt or not prompt or self._recipe.pooling == "cls":
            return 0
        return min(1 + int(self._encode(pa.array([""]), prompt).lengths[0]), self._limit - 1)

    def _pooled(self, pieces: Sequences, unpooled: int) -> np.ndarray:
        vectors = np.empty((len(pieces.lengths), self.dimensions), np.float32)

        def fill(rows: np.ndarray) -> None:
            tokens = self._tokens(pieces[rows])
            vectors[rows] = _POOLINGS[self._recipe.pooling](tokens[:, unpooled:])

        batches = of_equal_length(pieces.lengths + _SPECIAL_TOKENS, self._batch_tokens)
        if min(len(batches), self._batches_at_once) == 1:
            for rows in batches:
                fill(rows)
        else:
            with ThreadPoolExecutor(self._batches_at_once) as pool:
                list(pool.map(fill, batches))
        return vectors

    def _summed(self, pieces: Sequences) -> np.ndarray:
        assert self._sums
        vectors = np.empty((len(pieces.lengths), self.dimensions), np.float32)
        for tile in bucketed(pieces.lengths + _SPECIAL_TOKENS, ladder(self._limit, 2), _TILE_TOKENS):
            rows = tile.rows.ravel()
            found = np.asarray(self._sums(self._pieces.lay_out(tile, pieces[np.maximum(rows, 0)])))
            vectors[rows[rows != EMPTY]] = found[rows != EMPTY]
        return vectors
