"""Scores of probabilities against binary labels."""

import numpy as np

_SMALLEST = 1e-6


def logit(probabilities: np.ndarray) -> np.ndarray:
    inside = np.clip(np.asarray(probabilities, np.float64), _SMALLEST, 1 - _SMALLEST)
    return np.log(inside / (1 - inside))


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -logits))


def row_losses(labels: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    wide = np.asarray(probabilities, np.float64)
    return -np.log(np.maximum(np.where(labels == 1, wide, 1 - wide), np.finfo(np.float64).eps))


def measure(labels: np.ndarray, probabilities: np.ndarray) -> dict[str, float]:
    """Log loss, accuracy, F1 and AUC, without the second that importing scikit-learn takes."""
    positive, called = labels == 1, probabilities > 0.5
    negatives = np.sort(probabilities[~positive])
    beaten = sum(np.searchsorted(negatives, probabilities[positive], side).sum() for side in ("left", "right")) / 2
    matchups = len(negatives) * int(positive.sum())
    return {
        "log_loss": float(row_losses(labels, probabilities).mean()),
        "accuracy": float(np.mean(positive == called)),
        "f1": float(2 * np.sum(positive & called) / max(1, positive.sum() + called.sum())),
        "auc": float(beaten / matchups) if matchups else float("nan"),
    }


def threshold_for(precision: float, labels: np.ndarray, probabilities: np.ndarray) -> tuple[float, float] | None:
    """The lowest threshold at or above which this share of rows is positive, and its recall."""
    order = np.argsort(-probabilities, kind="stable")
    ranked, found = probabilities[order], np.cumsum(labels[order], dtype=np.int64)
    ends_a_tie = np.r_[ranked[1:] != ranked[:-1], True]
    enough = np.flatnonzero(ends_a_tie & (found / np.arange(1, len(found) + 1) >= precision))
    return (float(ranked[enough[-1]]), float(found[enough[-1]] / found[-1])) if len(enough) else None
