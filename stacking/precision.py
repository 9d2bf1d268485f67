"""Precision against recall, and the scores that follow from them."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Curve:
    """For each distinct score from the highest down: the positive and the negative rows that reach it."""

    thresholds: np.ndarray
    positives: np.ndarray
    negatives: np.ndarray

    @classmethod
    def of(cls, labels: np.ndarray, scores: np.ndarray) -> "Curve":
        return Ranking(labels, scores).curve(np.ones(len(labels)))

    @property
    def precision(self) -> np.ndarray:
        return self.positives / np.maximum(self.positives + self.negatives, 1)

    @property
    def recall(self) -> np.ndarray:
        return self.positives / max(self.positives[-1], 1)

    def average_precision(self) -> float:
        return float(np.diff(self.recall, prepend=0) @ self.precision)

    def auc(self) -> float:
        return float(np.trapezoid(np.r_[0, self.recall], np.r_[0, self.negatives / max(self.negatives[-1], 1)]))

    def best_f1(self) -> float:
        return float(np.max(2 * self.positives / np.maximum(self.positives + self.negatives + self.positives[-1], 1)))

    def recall_at(self, precision: float) -> float:
        return float(self.recall[self.precision >= precision].max(initial=0))

    def recall_within(self, share: float) -> float:
        """Among this share of the rows, from the highest score down."""
        rows = self.positives + self.negatives
        return float(np.interp(share * rows[-1], np.r_[0, rows], np.r_[0, self.recall]))


class Ranking:
    """Sorted once, so that a bootstrap can weigh the rows in many ways."""

    def __init__(self, labels: np.ndarray, scores: np.ndarray) -> None:
        negated, self._place = np.unique(-scores, return_inverse=True)
        self._thresholds, self._labels = -negated, labels

    def curve(self, weights: np.ndarray) -> Curve:
        counts = (np.bincount(self._place, weights * (self._labels == label)) for label in (1, 0))
        return Curve(self._thresholds, *map(np.cumsum, counts))
