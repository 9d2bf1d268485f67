"""Labels of 0 and 1 where the 1s are rare, so that accuracy would mislead."""

import numpy as np

from ..precision import Curve
from . import binary
from .binary import LOSS, base_rate, flipped, row_losses

__all__ = ["LOSS", "base_rate", "flipped", "row_losses", "scores"]


def scores(labels: np.ndarray, predictions: np.ndarray, groups: None) -> dict[str, float]:
    found = {name: value for name, value in binary.scores(labels, predictions, groups).items() if name != "accuracy"}
    return found | {"average_precision": Curve.of(labels, predictions[:, 0]).average_precision()}
