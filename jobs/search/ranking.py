"""The weight of each signal by which candidates are ranked."""

import time

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from ...steps.progress import Progress
from .collection import SIGNALS, Collection, age_of

POOL = 100
"""How many candidates are ranked by all signals."""
# For each signal: its weight where nothing is marked, and how far marks may be expected to move that weight.
_PRIOR = {
    "meaning": (16, 4),
    "words": (6, 3),
    "crowding": (-8, 3),
    "age": (0, 0.4),
    "same_hour": (0, 1.5),
    "detail": (0, 2),
    "group": (0, 0.7),
}
_USUAL_PRIOR = (0, 0.4)
_WEIGHTS, _SPREADS = np.array([_PRIOR.get(name, _USUAL_PRIOR) for name in SIGNALS], float).T
# The bag encoder has learnt how much each word tells.
_WITH_BAG = {"words": 2, "crowding": -4}
_AGE = SIGNALS.index("age")
_MOST_MARKS = 2000
_AGE_QUERIES, _AGE_RIVALS = 300, 200
# Questions on one topic bunch in time somewhat more than duplicates do.
_AGE_SHARE = 0.8


def ranking_weights(collection: Collection, uses_bag: bool, progress: Progress) -> np.ndarray:
    weights = _WEIGHTS.copy()
    for name, weight in _WITH_BAG.items() if uses_bag else ():
        weights[SIGNALS.index(name)] = weight
    weights[_AGE] = _age_weight(collection)
    repeats = [row for row, members in collection.groups.items() if row != members[0]][-_MOST_MARKS:]
    lists, started = [], time.monotonic()
    for done, row in enumerate(repeats, start=1):
        # The other candidates are the negatives.
        found = collection.candidates(collection.take(np.array([row])), collection.earlier_than(row), weights, POOL)
        is_duplicate = np.isin(found.rows, collection.groups[row])
        if is_duplicate.any():
            lists.append((found.signals, is_duplicate))
        seconds_left = (time.monotonic() - started) / done * (len(repeats) - done)
        progress.advance(done / len(repeats), seconds_left, ["learning from the marked duplicates"])
    return fitted_weights(lists, weights, _SPREADS) if lists else weights


def _age_weight(collection: Collection) -> float:
    """How much recency counts, learnt with no labels: each question's nearest earlier one stands in for a duplicate.

    On a tracker that one is mostly recent. In a FAQ it is of any age, and the weight stays near 0.
    """
    rng, lists = np.random.default_rng(0), []
    dated = np.flatnonzero(collection.is_dated & collection.is_present)
    for row in rng.permutation(dated)[:_AGE_QUERIES]:
        allowed = collection.earlier_than(row) & collection.is_dated
        nearest = collection.candidates(collection.take(np.array([row])), allowed, _WEIGHTS, 1).rows
        if len(nearest):
            rows = np.r_[nearest, rng.choice(np.flatnonzero(allowed), _AGE_RIVALS)]
            ages = age_of(collection.created[row] - collection.created[rows])
            lists.append((ages[:, None], np.arange(len(rows)) == 0))
    if not lists:
        return 0.0
    return _AGE_SHARE * min(0.0, fitted_weights(lists, np.zeros(1), _SPREADS[[_AGE]])[0])


def fitted_weights(lists: list[tuple[np.ndarray, np.ndarray]], prior: np.ndarray, spreads: np.ndarray) -> np.ndarray:
    """A softmax over each list's signals must pick one of its duplicates. Few lists leave the weights near `prior`."""
    width = max(len(is_duplicate) for _, is_duplicate in lists)
    signals = np.zeros((len(lists), width, len(prior)))
    to_all, to_duplicates = np.full((2, len(lists), width), -np.inf)
    for place, (own, is_duplicate) in enumerate(lists):
        signals[place, : len(own)] = own
        to_all[place, : len(own)] = 0
        to_duplicates[place, np.flatnonzero(is_duplicate)] = 0

    def loss(moves: np.ndarray) -> tuple[float, np.ndarray]:
        scores = signals @ (prior + moves * spreads)
        among_all, among_duplicates = scores + to_all, scores + to_duplicates
        surprise = np.sum(logsumexp(among_all, axis=1)) - np.sum(logsumexp(among_duplicates, axis=1))
        errors = softmax(among_all, axis=1) - softmax(among_duplicates, axis=1)
        return surprise + moves @ moves / 2, np.einsum("ij,ijk->k", errors, signals) * spreads + moves

    return prior + spreads * minimize(loss, np.zeros(len(prior)), jac=True, method="L-BFGS-B").x
