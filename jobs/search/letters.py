"""Vectors that need no model: they say only how alike two texts are spelt."""

import numpy as np
import pyarrow as pa
from scipy import sparse

from ...features.core.ragged import mix
from ...features.core.texts import Texts

_RUN = 3


def letter_vectors(texts: list[str], dimensions: int = 512) -> np.ndarray:
    """Each word, and each run of three letters, adds 1 or -1 in a place that its hash chooses."""
    prepared = Texts.of(pa.array(texts, pa.large_string()))
    runs, words = prepared.characters("stem").ngrams(_RUN), prepared.content("stem")
    hashes, rows = mix(np.r_[runs.values, words.values], 0), np.r_[runs.rows, words.rows]
    places = (hashes >> np.uint64(40)).astype(np.int64) % dimensions
    signs = np.where(hashes >> np.uint64(63), np.float32(1), np.float32(-1))
    return unit(sparse.coo_array((signs, (rows, places)), (len(texts), dimensions)).toarray())


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), np.float32(1e-6))[:, None]
