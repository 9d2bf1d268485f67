"""Precision, nDCG and propensity-scored precision, as the Extreme Classification Repository defines them."""

import numpy as np

from .matrices import NO_TAG, Matrix, Shortlist, is_in, rows_of

TOP = 5
_DEPTHS = (1, 3, 5)
_PROPENSITY_A, _PROPENSITY_B = 0.55, 1.5
_NORMAL_95 = 1.96

Estimate = tuple[float, float]
"""A share, and half of its 95% interval."""


def inverse_propensities(tag_rows: np.ndarray, rows: int) -> np.ndarray:
    """Jain et al. (2016). People leave out a rare tag more often, so finding one counts for more."""
    scale = (np.log(rows) - 1) * (_PROPENSITY_B + 1) ** _PROPENSITY_A
    return 1 + scale * (tag_rows + _PROPENSITY_B) ** -_PROPENSITY_A


def hits_of(tags: np.ndarray, truth: Matrix) -> np.ndarray:
    rows, places = np.nonzero(tags != NO_TAG)
    hits = np.zeros(tags.shape, bool)
    hits[rows, places] = is_in(truth, rows, tags[rows, places])
    return hits


def measure(tags: np.ndarray, truth: Matrix, worth: np.ndarray) -> dict[str, Estimate]:
    """`tags` has each row's first five, `truth` at least one tag in each row, and `worth` each tag's weight."""
    hits, ones, discounts = hits_of(tags, truth), np.ones(len(tags)), 1 / np.log2(np.arange(TOP) + 2)
    ideal = Shortlist.of(truth.indptr, truth.indices, worth[truth.indices], TOP)
    is_ideal = ideal.tags != NO_TAG
    gains, ideal_gains = np.cumsum(hits * discounts, axis=1), np.cumsum(is_ideal * discounts, axis=1)
    found, most = np.cumsum(hits * worth[tags], axis=1), np.cumsum(is_ideal * worth[ideal.tags], axis=1)
    figures = {f"P@{k}": share(hits[:, :k].mean(axis=1), ones) for k in _DEPTHS}
    figures |= {f"nDCG@{k}": share(gains[:, k - 1] / ideal_gains[:, k - 1], ones) for k in _DEPTHS[1:]}
    return figures | {f"PSP@{k}": share(found[:, k - 1], most[:, k - 1]) for k in _DEPTHS}


def recall_among(tags: np.ndarray, truth: Matrix, counted: np.ndarray) -> Estimate:
    """The share of the true tags that were suggested, among the tags that `counted` marks."""
    wanted = np.bincount(rows_of(truth), counted[truth.indices], len(tags))
    return share((hits_of(tags, truth) & counted[tags]).sum(axis=1), wanted)


def share(parts: np.ndarray, wholes: np.ndarray) -> Estimate:
    """The ratio of two sums over the rows. Its interval comes from the delta method."""
    ratio = parts.sum() / wholes.sum()
    return float(ratio), float(_NORMAL_95 * np.linalg.norm(parts - ratio * wholes) / wholes.sum())
