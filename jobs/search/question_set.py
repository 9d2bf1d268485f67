"""Many questions at once, in memory: each one's candidates, and the columns of their pairs."""

from functools import cached_property

import numpy as np

from ...features.core.texts import Texts
from .segment import Segment


class QuestionSet:
    """A question is its row. The texts are sorted, so the lower row is the first of a pair."""

    def __init__(self, texts: Texts, vectors: np.ndarray) -> None:
        self.texts, self.vectors = texts, vectors

    @cached_property
    def _segment(self) -> Segment:
        segment = Segment(self.vectors.shape[1])
        segment.add(np.arange(len(self.texts), dtype=np.uint64), self.texts.strings("stem"), self.vectors)
        return segment

    def candidate_pairs(self, rows: np.ndarray, by_words: int, by_vector: int) -> np.ndarray:
        """These questions with what a search for them finds: distinct pairs, the lower row first."""
        stems = self.texts.take(rows).strings("stem")
        found = self._segment.neighbours(stems, self.vectors[rows], by_words + 1, by_vector + 1)
        others = np.fromiter((key for keys in found for key in keys), np.int64)
        return distinct_pairs(np.column_stack([np.repeat(rows, list(map(len, found))), others]))


def pair_keys(pairs: np.ndarray) -> np.ndarray:
    return pairs.min(axis=1).astype(np.int64) << 32 | pairs.max(axis=1)


def distinct_pairs(pairs: np.ndarray) -> np.ndarray:
    keys = np.unique(pair_keys(pairs[pairs[:, 0] != pairs[:, 1]]))
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF])
