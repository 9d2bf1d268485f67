"""Labels that number the classes from 0, and a probability for each class."""

import numpy as np

LOSS = "log loss"


def row_losses(labels: np.ndarray, predictions: np.ndarray, groups: None) -> np.ndarray:
    of_the_label = predictions[np.arange(len(labels)), labels].astype(np.float64)
    return -np.log(np.maximum(of_the_label, np.finfo(np.float64).eps))


def scores(labels: np.ndarray, predictions: np.ndarray, groups: None) -> dict[str, float]:
    """F1 is the mean over the classes."""
    called = predictions.argmax(axis=1)
    right, true, claimed = (
        np.bincount(rows, minlength=predictions.shape[1]) for rows in (labels[called == labels], labels, called)
    )
    present = true + claimed > 0
    return {
        "log_loss": float(row_losses(labels, predictions, None).mean()),
        "accuracy": float(np.mean(called == labels)),
        "f1": float(np.mean(2 * right[present] / (true + claimed)[present])),
    }


def base_rate(labels: np.ndarray, width: int) -> np.ndarray:
    return np.tile(np.bincount(labels, minlength=width) / len(labels), (len(labels), 1))


def flipped(labels: np.ndarray) -> np.ndarray:
    return (labels + 1) % (labels.max() + 1)
