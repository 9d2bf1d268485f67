"""Shifting predictions to a test set whose share of positives differs from the training set's."""

import numpy as np

from .metrics import logit, sigmoid


def shift(
    predictions: np.ndarray, segments: np.ndarray, labels: np.ndarray, train_segments: np.ndarray, shares: list[float]
) -> np.ndarray:
    """`shares` is the test set's: one number, or one for each segment."""
    if len(shares) == 1:
        return sigmoid(logit(predictions) + logit(np.array(shares)) - logit(labels.mean()))
    # One imagined row at the overall share keeps an empty or pure segment finite.
    positives, rows = (np.bincount(train_segments, values, len(shares)) for values in (labels, None))
    trained = (positives + labels.mean()) / (rows + 1)
    return sigmoid(logit(predictions) + (logit(np.array(shares)) - logit(trained))[segments])
