"""A pretrained cross-encoder's scores, through the head that it was published with."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from joblib import cpu_count

from ..errors import InputError
from .neural.batching import EMPTY, bucketed, kept_pieces, ladder, row_lengths
from .neural.checkpoint import read_architecture, read_weights
from .neural.frozen import frozen_bert
from .neural.wordpieces import WordPieces

_MOST_TOKENS = 256
_TILE_TOKENS = 512
_HEAD = ("pooler.dense.weight", "pooler.dense.bias", "classifier.weight", "classifier.bias")


class PairScorer:
    """Building one loads TensorFlow; importing this module does not."""

    def __init__(self, folder: Path) -> None:
        weights = read_weights(folder)
        if not weights.keys() >= set(_HEAD):
            raise InputError(f"the model in {folder} has no head that scores a pair. Drop `relevance` from features.")
        self._head = [weights[name].astype(np.float64) for name in _HEAD]
        self._pieces, self._limit = WordPieces(folder), min(_MOST_TOKENS, read_architecture(folder).positions)
        self._starts = frozen_bert(folder, "starts", cpu_count(), "auto")

    def score(self, queries: pa.Array, passages: pa.Array) -> np.ndarray:
        pieces = self._pieces.encode(pa.concat_arrays([queries, passages]))
        pieces, scores = pieces.cut(kept_pieces(pieces.lengths, self._limit)), np.empty(len(queries))
        pooler, pooler_bias, classifier, bias = self._head
        for tile in bucketed(row_lengths(pieces.lengths), ladder(self._limit, 2), _TILE_TOKENS):
            rows = tile.rows.ravel()
            sides = (pieces[np.maximum(rows, 0) + start] for start in (0, len(queries)))
            starts = np.asarray(self._starts(self._pieces.lay_out(tile, *sides)))[rows != EMPTY]
            scores[rows[rows != EMPTY]] = np.tanh(starts @ pooler.T + pooler_bias) @ classifier[-1] + bias[-1]
        return scores
