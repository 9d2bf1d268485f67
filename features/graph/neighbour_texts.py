"""How alike each question's neighbours are to it, and to the pair's other question."""

import numpy as np

from ...steps.row_tables import chunks
from ..core.columns import Numbers, lows_and_highs, ratio
from ..core.graph import Graph
from ..core.ragged import Ragged
from ..core.terms import compare, fit_idf
from ..core.texts import Corpus

MOST_NEIGHBOURS = 8


def compute(graph: Graph, corpus: Corpus) -> Numbers:
    words = corpus.texts.tokens("stem")
    idf = fit_idf([words])
    links = graph.adjacency
    # Neighbours are in alphabetical order, so the cap takes them evenly spaced.
    neighbours = Ragged(links.indices, links.indptr.astype(np.int64))
    strides = -(-neighbours.lengths // MOST_NEIGHBOURS)
    neighbours = neighbours.where(neighbours.positions % strides[neighbours.rows] == 0)

    def cosines(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        parts = [
            compare(words.take(a[span]), words.take(b[span]), idf=idf).tfidf.cosine()
            for span in chunks(0, len(a), 16_384)
        ]
        return np.nan_to_num(np.concatenate([np.empty(0), *parts]))

    own = cosines(graph.first, graph.second)
    sides = []
    for near, far, total, count in zip(
        (graph.first, graph.second), (graph.second, graph.first), graph.others(own), graph.others(np.ones(len(graph))),
        strict=True,
    ):  # fmt: skip
        around = neighbours.take(near)
        around = around.where(around.values != far[around.rows])
        across = around.holding(cosines(around.values, far[around.rows]))
        sides.append(
            {
                "own_mean": ratio(total, count),
                "own_lead": own - ratio(total, count),
                "across_mean": ratio(across.sum(across.values), across.lengths),
                "across_best": across.reduce(np.maximum, np.nan),
            }
        )
    return lows_and_highs(*sides)
