"""Choosing how long to train, on slices of the training rows and never on the predicted fold."""

from collections.abc import Callable

import numpy as np

from .learner import Batch

# Below this, a quarter of the rows judge, and the model is then refitted on all of them.
_FEW_ROWS = 30_000


def train_with_stopping(batch: Batch, most: int, train: Callable[[int, np.ndarray | None], int]) -> None:
    """`train(rounds, judges)` fits on the rows outside the mask `judges`, and returns the best round on them."""
    slices = np.arange(len(batch)) % 12 if batch.slices is None else batch.slices
    distinct, sizes = np.unique(slices, return_counts=True)
    if len(distinct) < 2:
        train(max(1, most // 10), None)
    elif len(batch) < _FEW_ROWS:
        train(max(1, train(most, np.isin(slices, distinct[1::4]))), None)
    else:
        train(most, slices == distinct[np.argsort(sizes)[len(sizes) // 2]])
