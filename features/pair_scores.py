"""How well a passage meets a query, by a pretrained model as it was published."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from joblib import cpu_count

from ..errors import InputError
from .neural.batching import EMPTY, Sequences, Tile, bucketed, kept_pieces, ladder, row_lengths
from .neural.checkpoint import read_architecture, read_weights, runs_on_torch
from .neural.frozen import frozen_bert
from .neural.wordpieces import WordPieces
from .sentence_embeddings import Encoder

_MOST_TOKENS = 256
_HEAD = ("pooler.dense.weight", "pooler.dense.bias", "classifier.weight", "classifier.bias")


class _OnKeras:
    batch_tokens = 512

    def __init__(self, folder: Path, pieces: WordPieces) -> None:
        weights = read_weights(folder)
        if not weights.keys() >= set(_HEAD):
            raise InputError(f"the model in {folder} has no head that scores a pair. Drop `relevance` from features.")
        self._head = [weights[name].astype(np.float64) for name in _HEAD]
        self._pieces, self._starts = pieces, frozen_bert(folder, "starts", cpu_count(), "auto")

    def __call__(self, tile: Tile, *sides: Sequences) -> np.ndarray:
        pooler, pooler_bias, classifier, bias = self._head
        starts = np.asarray(self._starts(self._pieces.lay_out(tile, *sides)))[tile.rows.ravel() != EMPTY]
        return np.tanh(starts @ pooler.T + pooler_bias) @ classifier[-1] + bias[-1]


class _OnTorch:
    def __init__(self, folder: Path) -> None:
        from .neural.torch_model import TorchModel

        self._model = TorchModel(folder, cpu_count(), "auto", with_head=True)
        self.batch_tokens = self._model.batch_tokens

    def __call__(self, tile: Tile, *sides: Sequences) -> np.ndarray:
        return self._model(*(side[np.flatnonzero(tile.rows != EMPTY)] for side in sides))[:, -1]


class PairScorer:
    """A cross-encoder scores by its head. A sentence model, such as the multilingual default, scores by its cosine."""

    def __init__(self, folder: Path) -> None:
        shape = read_architecture(folder)
        self._encoder = Encoder(folder, cpu_count()) if shape.is_bare else None
        if not self._encoder:
            self._pieces, self._limit = WordPieces(folder), min(_MOST_TOKENS, shape.positions)
            self._scores = _OnTorch(folder) if runs_on_torch(folder) else _OnKeras(folder, self._pieces)

    def score(self, queries: pa.Array, passages: pa.Array) -> np.ndarray:
        if self._encoder:
            coded = queries.dictionary_encode()
            asked = self._encoder.embed(coded.dictionary)[coded.indices.to_numpy()]
            return np.einsum("ij,ij->i", asked, self._encoder.embed(passages, role="passage"), dtype=np.float64)
        pieces = self._pieces.encode(pa.concat_arrays([queries, passages]))
        pieces, scores = pieces.cut(kept_pieces(pieces.lengths, self._limit)), np.empty(len(queries))
        for tile in bucketed(row_lengths(pieces.lengths), ladder(self._limit, 2), self._scores.batch_tokens):
            rows = tile.rows.ravel()
            sides = (pieces[np.maximum(rows, 0) + start] for start in (0, len(queries)))
            scores[rows[rows != EMPTY]] = self._scores(tile, *sides)
        return scores
