"""Joining questions into clusters, without letting one weak link chain two clusters together."""

from collections import defaultdict
from collections.abc import Callable
from itertools import product

import numpy as np

from .pairs import distinct_pairs, pair_numbers

Score = Callable[[np.ndarray], np.ndarray]
"""The probabilities of some pairs, whose lower number comes first."""

# Two clusters are compared through this many members of each.
_WITNESSES = 8


def cluster(
    count: int, candidates: np.ndarray, score: Score, least: float, groups: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Each question's cluster, named by its lowest member, and the question's probability against that member.

    Two clusters join only if every pair between their witnesses reaches `least`, and the surest join first. A member
    that then falls short against the lowest one is left alone. Questions that share a number in `groups` are known
    duplicates, and always stay together.
    """
    remembered = _Remembered(score)
    start = np.arange(count) if groups is None else _lowest_members(groups)
    links = candidates[remembered(candidates) >= least]
    home = _joined(start, links, remembered, least)
    members = np.flatnonzero(home != np.arange(count))
    # A known group stands or falls with its lowest member.
    leaders = members[start[members] == members]
    strays = leaders[remembered(np.column_stack([home[leaders], leaders])) < least]
    home = np.where(np.isin(start, strays), start, home)
    members, probabilities = np.flatnonzero(home != np.arange(count)), np.ones(count)
    probabilities[members] = remembered(np.column_stack([home[members], members]))
    return home, probabilities


class _Remembered:
    def __init__(self, score: Score) -> None:
        self._score, self._known = score, {}

    def __call__(self, pairs: np.ndarray) -> np.ndarray:
        numbers = pair_numbers(pairs).tolist()
        new = distinct_pairs(pairs[np.array([number not in self._known for number in numbers], bool)])
        if len(new):
            self._known |= zip(pair_numbers(new).tolist(), self._score(new).tolist(), strict=True)
        return np.array([self._known[number] for number in numbers], float)


def _lowest_members(groups: np.ndarray) -> np.ndarray:
    _, firsts, places = np.unique(groups, return_index=True, return_inverse=True)
    return firsts[places]


def _joined(home: np.ndarray, links: np.ndarray, score: Score, least: float) -> np.ndarray:
    witnesses = defaultdict(list)
    for member in np.unique(links).tolist():
        witnesses[int(home[member])].append(member)
    witnesses = {name: _spread(members) for name, members in witnesses.items()}
    while len(links := distinct_pairs(home[links])):
        between = [list(product(witnesses[one], witnesses[other])) for one, other in links.tolist()]
        values, sizes = score(np.array([pair for pairs in between for pair in pairs])), list(map(len, between))
        starts = np.cumsum([0, *sizes[:-1]], dtype=np.int64)
        means = np.add.reduceat(values, starts) / sizes
        joinable = np.flatnonzero(np.minimum.reduceat(values, starts) >= least)
        if not len(joinable):
            break
        moved, busy = np.arange(len(home)), set()
        for one, other in links[joinable[np.argsort(-means[joinable], kind="stable")]].tolist():
            if busy.isdisjoint((one, other)):
                witnesses[one], moved[other] = _spread(witnesses[one] + witnesses.pop(other)), one
                busy |= {one, other}
        home = moved[home]
    return home


def _spread(members: list[int]) -> list[int]:
    """Up to _WITNESSES of them, evenly spaced, starting with the first."""
    return members[:: -(-len(members) // _WITNESSES)]
