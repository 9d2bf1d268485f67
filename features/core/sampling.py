"""Some rows to stand for many."""

import numpy as np


def sample_rows(count: int, most: int) -> np.ndarray:
    """In order, and the same each time. Never by a fixed stride, which could fall in step with the table's rows."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))
