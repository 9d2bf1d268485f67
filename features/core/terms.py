"""Comparing two texts as bags of hashed terms, plainly and weighted by inverse document frequency."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .columns import Numbers, ratio
from .jit import jit
from .ragged import Ragged

_IDF_BITS = 22
_IDF_SHIFT = np.uint64(64 - _IDF_BITS)
# One byte to a weight keeps the table in the processor's cache.
_IDF_STEPS = 12
_NO_WEIGHTS = np.empty(0, np.uint8)


class Sums(NamedTuple):
    """Each has a value for each pair."""

    first: np.ndarray
    second: np.ndarray
    shared: np.ndarray
    first_squares: np.ndarray
    second_squares: np.ndarray
    products: np.ndarray

    def cosine(self) -> np.ndarray:
        return ratio(self.products, np.sqrt(self.first_squares * self.second_squares))

    def jaccard(self) -> np.ndarray:
        return ratio(self.shared, self.first + self.second - self.shared)

    def bray_curtis(self) -> np.ndarray:
        return 1 - ratio(2 * self.shared, self.first + self.second)

    def similarities(self) -> Numbers:
        return {"cosine": self.cosine(), "jaccard": self.jaccard(), "bray_curtis": self.bray_curtis()}


class Comparison(NamedTuple):
    distinct: Sums
    counts: Sums
    tfidf: Sums


def fit_idf(parts: Iterable[Ragged]) -> np.ndarray:
    """Smoothed as scikit-learn smooths it. Terms that share a bucket share a weight."""
    frequency, last_seen, texts = np.zeros(1 << _IDF_BITS, np.int32), np.zeros(1 << _IDF_BITS, np.int32), 0
    for part in parts:
        _count_texts(part.values, part.offsets, texts, frequency, last_seen)
        texts += len(part)
    weights = 1 + np.log(np.float32(1 + texts) / (1 + frequency).astype(np.float32))
    return np.rint(_IDF_STEPS * weights).astype(np.uint8)


def idf_of(terms: Ragged, idf: np.ndarray) -> np.ndarray:
    return idf[terms.values >> _IDF_SHIFT] / np.float32(_IDF_STEPS)


def compare(first: Ragged, second: Ragged, *, idf: np.ndarray = _NO_WEIGHTS) -> Comparison:
    sums, _, _ = _compare(first.values, first.offsets, second.values, second.offsets, idf)
    return Comparison(*(Sums(*sums[:, start : start + 6].T) for start in (0, 6, 12)))


def shared_terms(first: Ragged, second: Ragged) -> tuple[np.ndarray, np.ndarray]:
    """For each side, which of its terms the other side has too."""
    _, in_second, in_first = _compare(first.values, first.offsets, second.values, second.offsets, _NO_WEIGHTS)
    return in_second, in_first


@jit()
def _count_texts(
    terms: np.ndarray, offsets: np.ndarray, before: int, frequency: np.ndarray, last_seen: np.ndarray
) -> None:
    for row in range(1, len(offsets)):
        for i in range(offsets[row - 1], offsets[row]):
            bucket = terms[i] >> _IDF_SHIFT
            frequency[bucket] += last_seen[bucket] != before + row
            last_seen[bucket] = before + row


@jit(fastmath=True)
def _compare(
    first: np.ndarray,
    first_offsets: np.ndarray,
    second: np.ndarray,
    second_offsets: np.ndarray,
    idf: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    pairs = len(first_offsets) - 1
    most = 1
    for row in range(pairs):
        most = max(most, first_offsets[row + 1] - first_offsets[row] + second_offsets[row + 1] - second_offsets[row])
    bits = 10
    while 1 << bits < 4 * most:
        bits += 1
    # An open-addressing table of one pair's terms. A slot is free unless it is marked with the current row.
    slot_row, slot_term = np.full(1 << bits, -1), np.empty(1 << bits, np.int64)
    terms, term_of = np.empty(most, np.uint64), np.empty((2, most), np.int64)
    counts, weights = np.zeros((2, most), np.float32), np.ones(most, np.float32)
    sums = np.empty((pairs, 18))
    in_second, in_first = np.empty(len(first), np.bool_), np.empty(len(second), np.bool_)

    for row in range(pairs):
        distinct = 0
        for side in range(2):
            values, offsets = (first, first_offsets) if side == 0 else (second, second_offsets)
            for i in range(offsets[row + 1] - offsets[row]):
                value = values[offsets[row] + i]
                slot = np.int64(value >> np.uint64(64 - bits))
                while slot_row[slot] == row and terms[slot_term[slot]] != value:
                    slot = (slot + 1) & ((1 << bits) - 1)
                if slot_row[slot] != row:
                    slot_row[slot], slot_term[slot], terms[distinct] = row, distinct, value
                    counts[0, distinct] = counts[1, distinct] = 0
                    distinct += 1
                term_of[side, i] = slot_term[slot]
                counts[side, slot_term[slot]] += 1
        for i in range(first_offsets[row + 1] - first_offsets[row]):
            in_second[first_offsets[row] + i] = counts[1, term_of[0, i]] > 0
        for i in range(second_offsets[row + 1] - second_offsets[row]):
            in_first[second_offsets[row] + i] = counts[0, term_of[1, i]] > 0
        if len(idf):
            for term in range(distinct):
                weights[term] = idf[terms[term] >> _IDF_SHIFT] / _IDF_STEPS

        for kind in range(3):
            ceiling = np.float32(1 if kind == 0 else most)
            sum_a = sum_b = shared = square_a = square_b = product = np.float32(0)
            for term in range(distinct):
                weight = weights[term] if kind == 2 else np.float32(1)
                a, b = min(counts[0, term], ceiling) * weight, min(counts[1, term], ceiling) * weight
                sum_a, sum_b, shared = sum_a + a, sum_b + b, shared + min(a, b)
                square_a, square_b, product = square_a + a * a, square_b + b * b, product + a * b
            for place, total in enumerate((sum_a, sum_b, shared, square_a, square_b, product)):
                sums[row, 6 * kind + place] = total
    return sums, in_second, in_first
