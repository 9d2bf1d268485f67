"""Predictions: float32 probabilities of the shape (rows, width). The width is 1, or the number of classes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from ..steps.row_tables import RowTable, write_whole
from .metrics import logit, sigmoid

_SMALLEST = 1e-6


def as_predictions(probabilities: np.ndarray) -> np.ndarray:
    """From what a learner gives, which for a single probability has one dimension."""
    return np.asarray(probabilities[:, None] if probabilities.ndim == 1 else probabilities, np.float32)


def link(predictions: np.ndarray) -> np.ndarray:
    """The scale on which predictions are averaged, and read by the next layer: logits, or logarithms for classes."""
    if predictions.shape[1] == 1:
        return logit(predictions)
    return np.log(np.maximum(predictions.astype(np.float64), _SMALLEST))


def mean_of_folds(predictions: Sequence[np.ndarray]) -> np.ndarray:
    """Averaged as logits, new rows stay as confident as the out-of-fold rows that the next layer learns on."""
    mean = sum(map(link, predictions), np.zeros(1)) / len(predictions)
    if mean.shape[1] == 1:
        return as_predictions(sigmoid(mean))
    return as_predictions(np.exp(mean) / np.exp(mean).sum(axis=1, keepdims=True))


def write_predictions(path: Path, train: np.ndarray, test: np.ndarray) -> None:
    columns = np.concatenate([train, test], dtype=np.float32).T
    write_whole(path, {f"probability{number}": column for number, column in enumerate(columns)}, len(train))


def read_predictions(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """Those of the training rows, and those of the test rows."""
    table = RowTable(path)
    return as_matrix(table.train()), as_matrix(table.test())


def as_matrix(table: pa.Table) -> np.ndarray:
    return np.column_stack([column.to_numpy() for column in table.columns])
