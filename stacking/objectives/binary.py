"""Labels of 0 and 1, and one probability for each row."""

import numpy as np

from .. import metrics

LOSS = "log loss"


def row_losses(labels: np.ndarray, predictions: np.ndarray, groups: None) -> np.ndarray:
    return metrics.row_losses(labels, predictions[:, 0])


def scores(labels: np.ndarray, predictions: np.ndarray, groups: None) -> dict[str, float]:
    return metrics.measure(labels, predictions[:, 0])


def base_rate(labels: np.ndarray, width: int) -> np.ndarray:
    return np.full((len(labels), width), labels.mean())


def flipped(labels: np.ndarray) -> np.ndarray:
    return 1 - labels
