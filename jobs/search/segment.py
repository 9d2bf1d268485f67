"""Some questions as arrays, and how close each is to a query."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...features.core.jit import jit
from ...steps.threads import in_chunks
from .question import Wording
from .sealed import Arrays

TERMS = 1 << 20
"""Words are hashed into this many columns."""
_PAIRS_AT_ONCE = 32_768


class Rows(NamedTuple):
    """Questions before they are described."""

    keys: np.ndarray
    wordings: list[Wording]
    created: np.ndarray

    @classmethod
    def numbered(cls, wordings: list[Wording], created: np.ndarray | None = None) -> "Rows":
        return cls(np.arange(len(wordings)), wordings, np.full(len(wordings), np.nan) if created is None else created)


class Closeness(NamedTuple):
    """Of some pairs. Each part is the same when the two questions swap places."""

    meaning: np.ndarray
    """The cosine of the vectors."""
    words: np.ndarray
    """The cosine of the words' TF-IDF weights."""
    crowding: np.ndarray
    """The mean of the two questions' crowding."""

    def take(self, pairs: np.ndarray) -> "Closeness":
        return Closeness(*(part[pairs] for part in self))


@dataclass(frozen=True)
class Segment:
    keys: np.ndarray
    created: np.ndarray
    lengths: np.ndarray
    """The characters of each body."""
    vectors: np.ndarray
    """Bytes, which times `scales` are unit vectors."""
    scales: np.ndarray
    crowding: np.ndarray
    """How close a question is to its nearest few in a sample of the others. It is high for a vague or usual one."""
    words: sparse.csr_array

    def __len__(self) -> int:
        return len(self.keys)

    def take(self, rows: np.ndarray) -> "Segment":
        return Segment(*(getattr(self, part.name)[rows] for part in fields(self)))

    @classmethod
    def joined(cls, segments: Sequence["Segment"]) -> "Segment":
        dense = {name: np.concatenate([getattr(one, name) for one in segments]) for name in _DENSE}
        return cls(**dense, words=sparse.vstack([one.words for one in segments], format="csr"))

    def arrays(self) -> Arrays:
        words = {"weights": self.words.data, "terms": self.words.indices, "offsets": self.words.indptr}
        return {name: getattr(self, name) for name in _DENSE} | words

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Segment":
        words = sparse.csr_array((arrays["weights"], arrays["terms"], arrays["offsets"]), (len(arrays["keys"]), TERMS))
        return cls(**{name: arrays[name] for name in _DENSE}, words=words)

    def unit_vectors(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        return self.vectors[rows] * self.scales[rows, None]

    def cosines_with(self, query: "Segment") -> tuple[np.ndarray, np.ndarray]:
        """Each question's `meaning` and `words`, against a segment of one."""
        meaning = _dot_products(self.vectors, query.vectors[0]) * self.scales * query.scales[0]
        if not len(self):
            return meaning, meaning
        return meaning, self._postings[:, query.words.indices] @ query.words.data

    def closeness_to(self, query: "Segment") -> Closeness:
        """Of each row to the query's first."""
        pairs = np.column_stack([np.arange(len(self)), np.full(len(self), len(self))])
        return Segment.joined([self, query]).closeness(pairs)

    def closeness(self, pairs: np.ndarray) -> Closeness:
        """Of pairs of this segment's rows."""

        def of(span: slice) -> np.ndarray:
            first, second = pairs[span].T
            meaning = _paired_dot_products(self.vectors, first, second) * (self.scales[first] * self.scales[second])
            words = (self.words[first] * self.words[second]).sum(axis=1)
            return np.stack([meaning, words, (self.crowding[first] + self.crowding[second]) / 2])

        return Closeness(*np.hstack(in_chunks(of, len(pairs), _PAIRS_AT_ONCE)))

    @cached_property
    def _postings(self) -> sparse.csc_array:
        return self.words.tocsc()


_DENSE = [part.name for part in fields(Segment) if part.name != "words"]


@jit(inline="always")
def _dot(first: np.ndarray, second: np.ndarray) -> np.int32:
    total = np.int32(0)
    for unit in range(len(first)):
        # Without the outer cast numba sums in 64 bits, which is several times slower.
        total = np.int32(total + np.int32(first[unit]) * np.int32(second[unit]))
    return total


@jit()
def _dot_products(vectors: np.ndarray, query: np.ndarray) -> np.ndarray:
    products = np.empty(len(vectors), np.float32)
    for row in range(len(vectors)):
        products[row] = _dot(vectors[row], query)
    return products


@jit()
def _paired_dot_products(vectors: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    products = np.empty(len(first), np.float32)
    for pair in range(len(first)):
        products[pair] = _dot(vectors[first[pair]], vectors[second[pair]])
    return products
