"""Rows that are ranked within their lists, and the metrics of each list.

Tied rows count as if in every order equally often, so the file's order has no say.
"""

import numpy as np

from ...features.core.jit import jit
from ...features.core.ragged import lists_of
from . import binary

LOSS = "1 - average precision"
METRICS = ("P@1", "MRR", "MAP", "NDCG", "tau")
base_rate, flipped = binary.base_rate, binary.flipped


def is_right(labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """A right answer has its question's highest label, and that is above 0."""
    lists = lists_of(groups)
    return (labels == lists.holding(labels).reduce(np.maximum, 0)[lists.rows]) & (labels > 0)


def by_question(labels: np.ndarray, scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """A row of METRICS for each question, whose rows lie together.

    One without a right answer scores 0. Its tau is NaN where all its labels are equal.
    """
    order = np.lexsort((-scores, lists_of(groups).rows))
    labels, scores = labels.astype(np.float64), scores.astype(np.float64)
    return _measure(labels[order], is_right(labels, groups)[order], scores[order], lists_of(groups).offsets)


def row_losses(labels: np.ndarray, predictions: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each row has its list's loss."""
    precisions = by_question(labels, predictions[:, 0], groups)[:, METRICS.index("MAP")]
    return 1 - precisions[lists_of(groups).rows]


def scores(labels: np.ndarray, predictions: np.ndarray, groups: np.ndarray) -> dict[str, float]:
    """Over the lists that have a right row."""
    found = by_question(labels, predictions[:, 0], groups)
    means = found[found[:, METRICS.index("MRR")] > 0].mean(axis=0)
    return dict(zip(("precision_at_1", "mrr", "map", "ndcg"), means.tolist(), strict=False))


@jit()
def _measure(labels: np.ndarray, right: np.ndarray, scores: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    found = np.zeros((len(offsets) - 1, 5))
    for question in range(len(found)):
        rows = slice(offsets[question], offsets[question + 1])
        found[question, 4] = _tau(labels[rows], scores[rows])
        if right[rows].any():
            found[question, :4] = _ranked(np.maximum(labels[rows], 0), right[rows], scores[rows])
    return found


@jit()
def _ranked(gains: np.ndarray, right: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """After McSherry and Najork (2008)."""
    discounts = 1 / np.log2(np.arange(len(gains)) + 2)
    first = reciprocal = precisions = gained = 0.0
    start = above = 0
    while start < len(scores):
        size = np.searchsorted(-scores, -scores[start], side="right") - start if start + 1 < len(scores) else 1
        inside = right[start : start + size].sum()
        gained += gains[start : start + size].mean() * discounts[start : start + size].sum()
        none_yet = 1.0 if above == 0 else 0.0
        for place in range(size):
            before = place * (inside - 1) / (size - 1) if size > 1 else 0.0
            precisions += inside / size * (above + before + 1) / (start + place + 1)
            here = none_yet * min(1.0, inside / (size - place))
            reciprocal, none_yet = reciprocal + here / (start + place + 1), none_yet - here
        first = inside / size if start == 0 else first
        start, above = start + size, above + inside
    return np.array([first, reciprocal, precisions / above, gained / (np.sort(gains)[::-1] * discounts).sum()])


@jit()
def _tau(labels: np.ndarray, scores: np.ndarray) -> float:
    """Kendall's tau-b, and 0 where all scores are equal."""
    agreement = by_label = by_score = 0.0
    for one in range(len(labels)):
        for other in range(one):
            label, score = np.sign(labels[one] - labels[other]), np.sign(scores[one] - scores[other])
            agreement, by_label, by_score = agreement + label * score, by_label + abs(label), by_score + abs(score)
    return agreement / np.sqrt(by_label * max(by_score, 1.0)) if by_label else np.nan
