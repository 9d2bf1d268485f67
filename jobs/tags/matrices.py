"""Operations on the rows of matrices that SciPy lacks, or does too slowly for a single question."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from ...features.core.jit import jit
from ...features.core.ragged import look_up

Matrix: TypeAlias = sparse.csr_array
Whole: TypeAlias = int | np.integer
NO_TAG = -1
_TINY = np.float32(1e-12)


class Shortlist(NamedTuple):
    """Each row's best tags, best first. A row with too few ends in NO_TAG."""

    tags: np.ndarray
    scores: np.ndarray

    @classmethod
    def empty(cls, rows: int, length: int) -> "Shortlist":
        return cls(np.full((rows, length), NO_TAG, np.int32), np.full((rows, length), -np.inf, np.float32))

    @classmethod
    def of(cls, offsets: np.ndarray, tags: np.ndarray, scores: np.ndarray, length: int) -> "Shortlist":
        """From scored tags, of which row `i` has those from `offsets[i]` up to `offsets[i + 1]`."""
        best = cls.empty(len(offsets) - 1, length)
        _best_of_rows(offsets.astype(np.int64), np.asarray(tags, np.int32), np.asarray(scores, np.float32), *best)
        return best

    @classmethod
    def of_matrix(cls, scores: Matrix, length: int) -> "Shortlist":
        return cls.of(scores.indptr, scores.indices, scores.data, length)

    @classmethod
    def of_entries(cls, rows: np.ndarray, tags: np.ndarray, scores: np.ndarray, count: int, length: int) -> "Shortlist":
        """From scored tags in the order of their rows, of which there are `count`."""
        return cls.of(np.searchsorted(rows, np.arange(count + 1)), tags, scores, length)

    @classmethod
    def of_dense(cls, scores: np.ndarray, length: int) -> "Shortlist":
        rows, width = scores.shape
        return cls.of(
            np.arange(rows + 1) * width, np.tile(np.arange(width, dtype=np.int32), rows), scores.ravel(), length
        )

    @classmethod
    def stacked(cls, parts: Sequence["Shortlist"]) -> "Shortlist":
        return cls(np.concatenate([part.tags for part in parts]), np.concatenate([part.scores for part in parts]))

    def entries(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The row, the tag and the score of each filled place."""
        rows, places = np.nonzero(self.tags != NO_TAG)
        return rows, self.tags[rows, places], self.scores[rows, places]

    def matrix(self, width: int) -> Matrix:
        rows, tags, scores = self.entries()
        return matrix_of(rows, tags, scores, (len(self.tags), width))


def matrix_of(rows: np.ndarray, columns: np.ndarray, values: np.ndarray | None, shape: tuple[int, int]) -> Matrix:
    """The rows are in order. Values of one cell are added up, and without `values` each filled cell is 1."""
    offsets = np.searchsorted(rows, np.arange(shape[0] + 1)).astype(np.int32)
    data = np.ones(len(rows), np.float32) if values is None else values.astype(np.float32)
    matrix = Matrix((data, columns.astype(np.int32), offsets), shape=shape)
    matrix.sum_duplicates()
    if values is None:
        matrix.data[:] = 1
    return matrix


def rows_of(matrix: Matrix) -> np.ndarray:
    """The row of each stored value."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def where(matrix: Matrix, kept: np.ndarray) -> Matrix:
    """Only the stored values that `kept` marks."""
    return matrix_of(rows_of(matrix)[kept], matrix.indices[kept], matrix.data[kept], matrix.shape)


def is_in(matrix: Matrix, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Which of these cells are filled. The matrix has sorted indices."""
    width = np.int64(matrix.shape[1])
    return look_up(rows_of(matrix) * width + matrix.indices, rows * width + columns) >= 0


def without(best: Shortlist, known: Matrix, length: int) -> Shortlist:
    rows, tags, scores = best.entries()
    kept = ~is_in(known, rows, tags)
    return Shortlist.of_entries(rows[kept], tags[kept], scores[kept], len(best.tags), length)


def scale_to_unit(matrix: Matrix, power: int = 2) -> Matrix:
    """In place, so that each row's values, raised to `power`, add up to 1."""
    rows = rows_of(matrix)
    lengths = np.bincount(rows, np.abs(matrix.data) ** power, matrix.shape[0]) ** (1 / power)
    matrix.data /= np.maximum(lengths.astype(np.float32), _TINY)[rows]
    return matrix


def unit_vectors(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), _TINY)


class Compactor:
    """Takes some rows with only the columns that they use, in time that does not depend on the matrix's width."""

    def __init__(self, matrix: Matrix) -> None:
        self._matrix, self._places = matrix, np.full(matrix.shape[1], -1, np.int32)

    def __call__(self, rows: np.ndarray) -> tuple[Matrix, np.ndarray]:
        """The narrow matrix, and the number that each of its columns had."""
        taken = self._matrix[rows]
        columns = np.empty(min(taken.nnz, len(self._places)), np.int32)
        count = _renumber(taken.indices, self._places, columns)
        return Matrix((taken.data, taken.indices, taken.indptr), shape=(len(rows), count)), columns[:count]


def pair_products(left: Matrix, rows: np.ndarray, right: Matrix, tags: np.ndarray) -> np.ndarray:
    """The product of `left[rows[i]]` and `right[tags[i]]` for each `i`. Both matrices have sorted indices."""
    products = np.zeros(len(rows), np.float32)
    _pair_products(left.indptr, left.indices, left.data, rows, right.indptr, right.indices, right.data, tags, products)
    return products


def dense_pair_products(left: np.ndarray, rows: np.ndarray, right: np.ndarray, tags: np.ndarray) -> np.ndarray:
    products = np.empty(len(rows), np.float32)
    _dense_pair_products(left, rows, right, tags, products)
    return products


@jit()
def keep_if_among_best(tags: np.ndarray, scores: np.ndarray, tag: Whole, score: float) -> None:
    """Insert into a list that is sorted by score, and drop its last."""
    place = len(scores) - 1
    if score > scores[place]:
        while place and score > scores[place - 1]:
            tags[place], scores[place] = tags[place - 1], scores[place - 1]
            place -= 1
        tags[place], scores[place] = tag, score


@jit()
def first_at_least(values: np.ndarray, start: Whole, stop: Whole, wanted: Whole) -> Whole:
    """Binary search in a sorted stretch. It has no branch to mispredict, and unsigned indices spare a check."""
    count = stop - start
    while count > 1:
        half = count >> 1
        start += half * (values[np.uint64(start + half - 1)] < wanted)
        count -= half
    return start + (count == 1 and values[np.uint64(start)] < wanted)


@jit()
def _best_of_rows(
    offsets: np.ndarray, tags: np.ndarray, scores: np.ndarray, best_tags: np.ndarray, best_scores: np.ndarray
) -> None:
    for row in range(len(best_tags)):
        own_tags, own_scores = best_tags[row], best_scores[row]
        for i in range(offsets[row], offsets[row + 1]):
            if scores[i] > own_scores[-1]:
                keep_if_among_best(own_tags, own_scores, np.int64(tags[i]), scores[i])


@jit()
def _renumber(indices: np.ndarray, places: np.ndarray, columns: np.ndarray) -> int:
    count = 0
    for i in range(len(indices)):
        if places[indices[i]] < 0:
            places[indices[i]], columns[count] = count, indices[i]
            count += 1
        indices[i] = places[indices[i]]
    for i in range(count):
        places[columns[i]] = -1
    return count


@jit()
def _pair_products(
    offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    rows: np.ndarray,
    tag_offsets: np.ndarray,
    tag_columns: np.ndarray,
    tag_values: np.ndarray,
    tags: np.ndarray,
    products: np.ndarray,
) -> None:
    for pair in range(len(rows)):
        own, own_stop = np.int64(offsets[rows[pair]]), np.int64(offsets[rows[pair] + 1])
        other, other_stop = np.int64(tag_offsets[tags[pair]]), np.int64(tag_offsets[tags[pair] + 1])
        # Each side skips ahead to the other's column, so the time follows the shorter side.
        while own < own_stop and other < other_stop:
            if columns[own] < tag_columns[other]:
                own = first_at_least(columns, own + 1, own_stop, np.int64(tag_columns[other]))
            elif columns[own] > tag_columns[other]:
                other = first_at_least(tag_columns, other + 1, other_stop, np.int64(columns[own]))
            else:
                products[pair] += values[own] * tag_values[other]
                own, other = own + 1, other + 1


@jit(fastmath=True)
def _dense_pair_products(
    left: np.ndarray, rows: np.ndarray, right: np.ndarray, tags: np.ndarray, products: np.ndarray
) -> None:
    for pair in range(len(rows)):
        row, tag, total = rows[pair], tags[pair], np.float32(0)
        for i in range(left.shape[1]):
            total += left[row, i] * right[tag, i]
        products[pair] = total
