"""From cleaned texts to rows of a table of word vectors."""

from pathlib import Path
from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ...features.neural.batching import Sequences

_MOST_WORDS = 200_000
_UNKNOWN_VECTORS = 1024
_UNKNOWN_IDS = 2**30


def split_words(texts: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """All the words end to end, and how many each text has."""
    lists = pc.split_pattern(pc.if_else(pc.equal(texts, ""), None, texts), " ")
    return lists.flatten(), pc.list_value_length(lists).fill_null(0).to_numpy().astype(np.int64)


class Vocabulary:
    def __init__(self, path: Path) -> None:
        table = pq.read_table(path, columns=["word", "vector"]).slice(0, _MOST_WORDS)
        self._words = table["word"].combine_chunks().cast(pa.large_string())
        column = table["vector"].combine_chunks()
        known = column.flatten().to_numpy().reshape(len(table), column.type.list_size)
        # Word vectors share a large common direction, and their length mostly tells frequency.
        known = known - known.sum(axis=0) / max(len(known), 1)
        unknown = np.random.default_rng(0).standard_normal((_UNKNOWN_VECTORS, known.shape[1]), np.float32)
        vectors = np.concatenate([known, unknown])
        self.vectors = vectors / np.sqrt(np.mean(vectors**2, axis=1, keepdims=True) + 1e-20)

    def encode(self, texts: pa.Array) -> Sequences:
        """A word with no vector gets an id from its spelling, so that it still matches itself."""
        words, lengths = split_words(texts)
        coded = words.dictionary_encode()
        ids = pc.index_in(coded.dictionary, self._words).fill_null(-1).to_numpy().copy()
        unknown = np.flatnonzero(ids < 0)
        spellings = coded.dictionary.take(unknown).to_pylist()
        ids[unknown] = [len(self._words) + crc32(word.encode()) % _UNKNOWN_IDS for word in spellings]
        return Sequences.split(ids[coded.indices.to_numpy()], lengths)

    def vector_rows(self, ids: np.ndarray) -> np.ndarray:
        known = len(self._words)
        return np.where(ids < known, np.maximum(ids, 0), known + (ids - known) % _UNKNOWN_VECTORS)
