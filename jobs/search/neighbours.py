"""Each question's nearest others, for all questions at once."""

from typing import Any

import numpy as np
from joblib import cpu_count

from ...features.core.jit import jit
from ...steps.row_tables import chunks
from ...steps.threads import in_chunks
from .pairs import distinct_pairs
from .segment import Segment

# Up to about here, comparing all pairs is quicker than building a graph.
_MOST_COMPARED = 60_000
_ROWS_AT_ONCE, _COLUMNS_AT_ONCE = 512, 2048


def neighbour_pairs(segment: Segment, count: int) -> np.ndarray:
    """Each row with the `count` rows whose vectors are nearest: distinct pairs, the lower row first."""
    if len(segment) < 2:
        return np.empty((0, 2), np.int64)
    find = _exact_neighbours if len(segment) <= _MOST_COMPARED else _graph_neighbours
    found = find(segment, min(count + 1, len(segment)))
    return distinct_pairs(np.column_stack([np.repeat(np.arange(len(found)), found.shape[1]), found.ravel()]))


def _exact_neighbours(segment: Segment, count: int) -> np.ndarray:
    vectors = segment.unit_vectors()

    def of(span: slice) -> np.ndarray:
        shape = span.stop - span.start, count
        rows, cosines = np.zeros(shape, np.int64), np.full(shape, -2, np.float32)
        for others in chunks(0, len(vectors), _COLUMNS_AT_ONCE):
            _keep_best(vectors[span] @ vectors[others].T, others.start, rows, cosines)
        return rows

    return np.concatenate(in_chunks(of, len(vectors), _ROWS_AT_ONCE))


@jit()
def _keep_best(block: np.ndarray, first_column: int, rows: np.ndarray, cosines: np.ndarray) -> None:
    for line in range(len(block)):
        worst = np.argmin(cosines[line])
        floor = cosines[line, worst]
        for column in range(block.shape[1]):
            if block[line, column] > floor:
                rows[line, worst], cosines[line, worst] = first_column + column, block[line, column]
                worst = np.argmin(cosines[line])
                floor = cosines[line, worst]


def _graph_neighbours(segment: Segment, count: int) -> np.ndarray:
    from usearch.index import Index

    graph = Index(ndim=segment.vectors.shape[1], metric="cos", dtype="i8", expansion_add=64, expansion_search=64)
    own = np.arange(len(segment))
    graph.add(own.astype(np.uint64), segment.vectors, threads=cpu_count())
    found: Any = graph.search(segment.vectors, count, threads=cpu_count())
    return np.where(np.arange(count) < found.counts[:, None], found.keys.astype(np.int64), own[:, None])
