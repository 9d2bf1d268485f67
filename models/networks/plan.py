"""What follows from the data: token limits, shapes and epochs. Nothing here loads TensorFlow."""

from math import ceil
from pathlib import Path

import numpy as np

from ...features.neural.batching import ladder, row_lengths
from ...features.neural.checkpoint import read_architecture

FEW_ROWS = 20_000
WEIGHT_DECAY = 0.01
_WARM_UP_SHARE = 0.06
_WHOLE_SHARE = 0.98
_MOST_PIECES, _MOST_WORDS = 256, 128


def round_up(tokens: float) -> int:
    return 8 * max(1, ceil(tokens / 8))


def rate_share(done: float) -> float:
    """The share of the peak learning rate, when this share of the training is done."""
    return min(done / _WARM_UP_SHARE, (1 - done) / (1 - _WARM_UP_SHARE))


def repays_compiling(rows: int) -> bool:
    """Each shape takes seconds to compile, which is longer than a small fit takes to run."""
    return rows > FEW_ROWS


def piece_limit(lengths: np.ndarray, max_tokens: int | None, folder: Path, sides: int = 2) -> int:
    needed = round_up(float(np.quantile(row_lengths(lengths, sides), _WHOLE_SHARE)))
    return min(max_tokens or min(needed, _MOST_PIECES), read_architecture(folder).positions)


def piece_widths(limit: int, rows: int) -> list[int]:
    return ladder(limit, per_doubling=4 if repays_compiling(rows) else 1)


def word_limit(lengths: np.ndarray, max_tokens: int | None) -> int:
    return max_tokens or min(round_up(float(np.quantile(lengths, _WHOLE_SHARE))), _MOST_WORDS)


def word_widths(limit: int, rows: int) -> list[int]:
    return ladder(limit, per_doubling=2) if repays_compiling(rows) else [limit]


def mean_width(lengths: np.ndarray, widths: list[int]) -> float:
    return float(np.take(widths, np.searchsorted(widths, lengths)).mean())


def _epochs_to_show(pairs: int, rows: int, fewest: float, most: float) -> float:
    return round(min(max(pairs / rows, fewest), most), 1)


def cross_encoder_epochs(rows: int) -> float:
    return _epochs_to_show(330_000, rows, fewest=1, most=3)


def cross_encoder_batch_size(rows: int) -> int:
    return 64 if repays_compiling(rows) else 32


def cross_encoder_learning_rate(rows: int, hidden: int) -> float:
    """Lower for a wider model: 768 units get the 0.00005 and 0.000025 that are usual for BERT and RoBERTa."""
    return (2e-4 if rows > FEW_ROWS else 1e-4) * min(1.0, (384 / hidden) ** 2)


def word_epochs(rows: int) -> float:
    return _epochs_to_show(500_000, rows, fewest=2, most=4)
