"""A smaller copy of the training pairs that keeps their graph, with a quarter set aside as a test file."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ...data.sources import Sources
from ...features.core.graph import Graph
from ...stacking.folds import deal
from .folds import connected_groups, touching

_PARTS = 4
_MOST_TEST_PAIRS_A_ROW = 4


@dataclass(frozen=True)
class Subsample:
    sources: Sources
    labels: np.ndarray
    """Of the training rows, then of the rows set aside."""
    groups: np.ndarray
    """Likewise: the units that were kept whole in setting rows aside."""


def subsample(
    graph: Graph, texts: pa.ChunkedArray, labels: np.ndarray, most: int, connected: bool, folder: Path
) -> Subsample:
    """With `connected`, the rows set aside share no questions with the rest, like the real test rows."""
    components = connected_groups(graph, max(_PARTS, _PARTS * len(labels) // most))
    place = np.random.default_rng(0).permutation(components.max() + 1)
    rows = np.sort(np.argsort(place[components], kind="stable")[:most])
    groups = components[rows] if connected else graph.pair_of_row[rows]
    aside = deal(groups, labels[rows], _PARTS, seed=0) % _PARTS == 0

    # Real test pairs that touch these rows come along unlabelled, since a leak can pass through their edges.
    kept, real = graph.pair_of_row[rows], graph.pair_of_row[graph.train_rows :]
    real = real[touching(graph, real, kept) & (not connected)][: _MOST_TEST_PAIRS_A_ROW * len(rows)]

    def table(pairs: np.ndarray, **columns: np.ndarray) -> pa.Table:
        return pa.table(
            {"question1": texts.take(graph.first[pairs]), "question2": texts.take(graph.second[pairs])} | columns
        )

    train, test = folder / "train.parquet", folder / "test.parquet"
    pq.write_table(table(kept[~aside], is_duplicate=labels[rows[~aside]]), train)
    pq.write_table(table(np.r_[kept[aside], real], test_id=np.arange(aside.sum() + len(real))), test)
    order = np.argsort(aside, kind="stable")
    return Subsample(Sources(train, (test,), None), labels[rows][order], groups[order])
