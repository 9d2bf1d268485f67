"""The two thresholds that turn a probability into `allow`, `review` or `block`."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from scipy.special import betaincinv

from ...stacking.predictions import read_predictions
from ...steps.row_tables import read_column
from ...steps.step import Call

ACTIONS = ALLOW, REVIEW, BLOCK = "allow", "review", "block"


@dataclass(frozen=True)
class Thresholds:
    """An action is taken from this probability up. None means never."""

    review: float | None
    block: float | None

    def actions(self, probabilities: np.ndarray) -> np.ndarray:
        reached = [probabilities >= (np.inf if least is None else least) for least in (self.block, self.review)]
        return np.select(reached, [BLOCK, REVIEW], ALLOW)


@dataclass(frozen=True)
class Reach:
    """What one action takes in."""

    share: float
    """Of all posts."""
    recall: float
    """The share of all bad posts."""
    precision: float | None
    """The share of its posts that are bad."""


def choose(call: Call, precision: float, review_share: float) -> dict[str, Any]:
    """The step. Posts that came only from the queue have no weight: they were picked for their high scores."""
    judged, unjudged = (part[:, 0] for part in read_predictions(call.inputs["predictions"]))
    labels, units, weights = (read_column(call.inputs[part]) for part in ("labels", "units", "weights"))
    probabilities, counted = np.r_[judged, unjudged], weights[: len(labels)] > 0
    block = block_threshold(labels[counted], judged[counted], units[counted], precision)
    thresholds = Thresholds(review_threshold(probabilities, weights, block, review_share), block)
    reach = reach_of(thresholds.actions(probabilities), np.r_[labels, unjudged], weights)
    return {"thresholds": asdict(thresholds), "reach": {action: asdict(found) for action, found in reach.items()}}


def lower_bound(right: np.ndarray, count: np.ndarray | int, doubt: float = 0.05) -> np.ndarray:
    """Clopper and Pearson's, of a share. `doubt` is the chance that the true share is lower still."""
    return np.where(right > 0, betaincinv(np.maximum(right, 1), count - right + 1, doubt), 0)


def block_threshold(labels: np.ndarray, probabilities: np.ndarray, units: np.ndarray, target: float) -> float | None:
    """The lowest at which the precision's lower bound reaches the target.

    It must do so twice: over all posts, and with each unit of near copies counted once. A hundred copies of one
    advertisement are one piece of evidence, but a hundred wrongly blocked copies of "Thanks" are a hundred errors.
    """
    order = np.lexsort((labels, -probabilities))
    labels, ranked = labels[order].astype(np.int64), probabilities[order]
    is_first = np.zeros(len(order), bool)
    is_first[np.unique(units[order], return_index=True)[1]] = True
    # A post that is more likely fine than bad is never blocked, however clean the posts above it are.
    is_safe = (np.diff(ranked, append=-1) != 0) & (ranked >= 0.5)
    for counted in (np.ones(len(order), bool), is_first):
        right, count = np.cumsum(labels * counted), np.cumsum(counted)
        is_safe &= right >= target * count
        is_safe[is_safe] = lower_bound(right[is_safe], count[is_safe]) >= target
    return float(ranked[is_safe][-1]) if is_safe.any() else None


def review_threshold(probabilities: np.ndarray, weights: np.ndarray, block: float | None, share: float) -> float | None:
    """The lowest at which the posts that are not blocked fill no more than this share of all posts."""
    is_open = (probabilities < (np.inf if block is None else block)) & (weights > 0)
    distinct, place = np.unique(-probabilities[is_open], return_inverse=True)
    fits = np.cumsum(np.bincount(place, weights[is_open])) <= share * weights.sum()
    return float(-distinct[fits][-1]) if fits.any() else None


def reach_of(actions: np.ndarray, bad: np.ndarray, weights: np.ndarray) -> dict[str, Reach]:
    """`bad` holds each post's label, or its probability where it has none."""
    found = {}
    for action in reversed(ACTIONS):
        posts, caught = (float(values[actions == action].sum()) for values in (weights, weights * bad))
        recall = caught / max(float(weights @ bad), 1e-9)
        found[action] = Reach(posts / float(weights.sum()), recall, caught / posts if posts else None)
    return found
