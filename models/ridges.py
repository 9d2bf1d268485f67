"""Layer 3's ridges: one for each segment, on the three inputs that agree least there."""

from itertools import combinations

import numpy as np

from ..features.core.sampling import sample_rows
from .learner import Batch, Context
from .penalised import apply_weights, fit_weights

# A segment with fewer rows of either class borrows the ridge of all rows.
_FEWEST_OF_A_CLASS = 20
_ROWS_TO_CORRELATE = 50_000


class Ridges:
    def __init__(self, context: Context, penalty: float) -> None:
        self._penalty = penalty

    def fit(self, batch: Batch, labels: np.ndarray) -> None:
        assert batch.segments is not None
        self.overall = self._ridge(batch.dense, labels)
        self.by_segment = {}
        for segment in np.unique(batch.segments):
            rows = batch.segments == segment
            if np.bincount(labels[rows], minlength=2).min() >= _FEWEST_OF_A_CLASS:
                self.by_segment[segment] = self._ridge(batch.dense[rows], labels[rows])

    def predict(self, batch: Batch) -> np.ndarray:
        predictions = apply_weights(batch.dense, self.overall)
        for segment, weights in self.by_segment.items():
            rows = batch.segments == segment
            predictions[rows] = apply_weights(batch.dense[rows], weights)
        return predictions

    def _ridge(self, logits: np.ndarray, labels: np.ndarray) -> np.ndarray:
        chosen = least_correlated(logits[sample_rows(len(logits), _ROWS_TO_CORRELATE)])
        weights = np.zeros(logits.shape[1] + 1)
        weights[[*chosen, -1]] = fit_weights(logits[:, chosen], labels, l2=self._penalty)
        return weights


def least_correlated(values: np.ndarray) -> list[int]:
    """The three columns with the lowest summed Spearman correlation. A constant column comes last."""
    if values.shape[1] <= 3:
        return list(range(values.shape[1]))
    with np.errstate(invalid="ignore", divide="ignore"):
        correlation = np.nan_to_num(np.corrcoef([_ranks(column) for column in values.T]), nan=2)
    triples = np.array(list(combinations(range(values.shape[1]), 3)))
    return triples[correlation[triples, np.roll(triples, 1, axis=1)].sum(axis=1).argmin()].tolist()


def _ranks(values: np.ndarray) -> np.ndarray:
    _, position, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - counts / 2)[position]
