"""Rows of unequal length, such as each text's hashed tokens, held in two flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pyarrow as pa
from scipy import sparse

from .jit import jit

_ODD = np.uint64(0x9E3779B97F4A7C15)
_SPACE = 32


@dataclass(frozen=True)
class Ragged:
    values: np.ndarray
    offsets: np.ndarray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    @cached_property
    def rows(self) -> np.ndarray:
        """The row of each value."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @cached_property
    def positions(self) -> np.ndarray:
        """Each value's place in its row."""
        return np.arange(len(self.values)) - self.offsets[self.rows]

    def holding(self, values: np.ndarray) -> "Ragged":
        return Ragged(values, self.offsets)

    def where(self, kept: np.ndarray) -> "Ragged":
        return Ragged(np.compress(kept, self.values), _kept_offsets(kept, self.offsets))

    def among(self, words: str) -> np.ndarray:
        """Which hashes are those of some words, given with spaces between."""
        return _among(self.values, *_word_table(words))

    def take(self, rows: np.ndarray) -> "Ragged":
        lengths = self.lengths[rows]
        offsets = np.r_[0, np.cumsum(lengths)]
        return Ragged(
            self.values[np.arange(offsets[-1]) + np.repeat(self.offsets[rows] - offsets[:-1], lengths)],
            offsets,
        )

    def head(self, count: int) -> "Ragged":
        return self.where(self.positions < count)

    def tail(self, count: int) -> "Ragged":
        return self.where(self.positions >= self.lengths[self.rows] - count)

    def first(self) -> np.ndarray:
        """Each row's first value, or 0 for an empty row."""
        return self._at(self.offsets[:-1])

    def last(self) -> np.ndarray:
        return self._at(self.offsets[1:] - 1)

    def _at(self, places: np.ndarray) -> np.ndarray:
        found = np.zeros(len(self), self.values.dtype)
        found[self.lengths > 0] = self.values[places[self.lengths > 0]]
        return found

    def reduce(self, operation: np.ufunc, empty: float) -> np.ndarray:
        filled = self.lengths > 0
        reduced = operation.reduceat(self.values, self.offsets[:-1][filled])
        result = np.full(len(self), empty, reduced.dtype)
        result[filled] = reduced
        return result

    def sum(self, values: np.ndarray) -> np.ndarray:
        """Each row's total of an array that lines up with the values."""
        return self.holding(values).reduce(np.add, 0)

    def matrix(self, weights: np.ndarray, width: int) -> sparse.csr_array:
        """For values that are column numbers."""
        return sparse.csr_array((weights, self.values, self.offsets), shape=(len(self), width))

    def ngrams(self, size: int) -> "Ragged":
        """A hash of each run of `size` values."""
        return Ragged(*_ngrams(self.values, self.offsets, size))


def lists_of(groups: np.ndarray) -> Ragged:
    """The rows of each group, whose rows lie together."""
    return Ragged(np.arange(len(groups)), np.r_[0, np.flatnonzero(np.diff(groups)) + 1, len(groups)])


def hash_tokens(texts: pa.Array) -> Ragged:
    """Of tokens joined by single spaces. Hashes need no vocabulary, so unseen words still match each other."""
    content, offsets = utf8_of(texts)
    return Ragged(*_hash_tokens(content, offsets))


def hashes_of(words: Sequence[str]) -> np.ndarray:
    return hash_tokens(pa.array(words, pa.large_string())).first()


def utf8_of(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    _, offsets, content = texts.buffers()
    bounds = np.frombuffer(offsets, np.int64)[texts.offset : texts.offset + len(texts) + 1]
    return np.frombuffer(content, np.uint8)[bounds[0] : bounds[-1]].copy(), bounds - bounds[0]


def mix(hashes: np.ndarray, salt: int) -> np.ndarray:
    """Other hashes, unrelated to those of any other salt."""
    salted = (hashes + np.uint64(salt)) * _ODD
    return (salted ^ (salted >> np.uint64(32))) * _ODD


def look_up(known: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Each wanted value's place in the sorted `known`, or -1."""
    if not len(known):
        return np.full(len(wanted), -1)
    places = np.minimum(np.searchsorted(known, wanted), len(known) - 1)
    return np.where(known[places] == wanted, places, -1)


@cache
def _word_table(words: str) -> tuple[np.ndarray, np.uint64]:
    """The words' hashes, each in a slot of its own, and the shift that gives a hash's slot."""
    hashes = np.unique(hashes_of(words.split()))
    shift = next(bits for bits in range(60, 0, -1) if len(np.unique(hashes >> np.uint64(bits))) == len(hashes))
    # An empty slot holds a hash that belongs in another.
    table = np.full(1 << (64 - shift), hashes[0])
    table[hashes >> np.uint64(shift)] = hashes
    return table, np.uint64(shift)


@jit()
def _among(values: np.ndarray, table: np.ndarray, shift: np.uint64) -> np.ndarray:
    found = np.empty(len(values), np.bool_)
    for i in range(len(values)):
        found[i] = table[values[i] >> shift] == values[i]
    return found


@jit()
def _kept_offsets(kept: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    bounds = np.zeros(len(offsets), np.int64)
    for row in range(len(offsets) - 1):
        bounds[row + 1] = bounds[row] + kept[offsets[row] : offsets[row + 1]].sum()
    return bounds


@jit()
def _hash_tokens(content: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    hashes = np.empty(len(content) // 2 + len(bounds), np.uint64)
    offsets = np.zeros(len(bounds), np.int64)
    count = 0
    for row in range(len(bounds) - 1):
        value = _ODD
        for i in range(bounds[row], bounds[row + 1]):
            if content[i] != _SPACE:
                value = (value ^ (value >> np.uint64(29)) ^ np.uint64(content[i])) * _ODD
            if content[i] == _SPACE or i + 1 == bounds[row + 1]:
                hashes[count], value = value, _ODD
                count += 1
        offsets[row + 1] = count
    return hashes[:count], offsets


@jit()
def _ngrams(values: np.ndarray, bounds: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    hashes = np.empty(len(values), np.uint64)
    offsets = np.zeros(len(bounds), np.int64)
    count = 0
    for row in range(len(bounds) - 1):
        for start in range(bounds[row], bounds[row + 1] - size + 1):
            value = _ODD
            for i in range(start, start + size):
                value = (value ^ (value >> np.uint64(29)) ^ values[i]) * _ODD
            hashes[count] = value
            count += 1
        offsets[row + 1] = count
    return hashes[:count], offsets
