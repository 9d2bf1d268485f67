"""Joining questions into clusters, without letting one weak link chain two clusters together."""

from collections.abc import Callable
from itertools import product

import numpy as np

from .question_set import distinct_pairs, pair_keys

# Two clusters are compared through this many members of each.
_WITNESSES = 4


def cluster(count: int, candidates: np.ndarray, score: Callable[[np.ndarray], np.ndarray], least: float) -> np.ndarray:
    """Each question's cluster, named by a member. `score` gives the probabilities of pairs, the lower number first.

    Two clusters join only if most of the pairs between them reach `least`, and the surest join first.
    """
    found = score(candidates)
    known = dict(zip(pair_keys(candidates).tolist(), found.tolist(), strict=True))
    links, home = candidates[found >= least], np.arange(count)
    witnesses = {member: [member] for member in np.unique(links).tolist()}
    while len(links := distinct_pairs(home[links])):
        between = [list(product(witnesses[one], witnesses[other])) for one, other in links.tolist()]
        pairs = np.array([pair for group in between for pair in group])
        new = distinct_pairs(pairs[[key not in known for key in pair_keys(pairs).tolist()]])
        known |= zip(pair_keys(new).tolist(), score(new).tolist(), strict=True)
        values, sizes = np.array([known[key] for key in pair_keys(pairs).tolist()]), np.array(list(map(len, between)))
        means, likely = (
            np.add.reduceat(part, np.cumsum(sizes) - sizes) / sizes for part in (values, 1.0 * (values >= least))
        )
        joinable = np.flatnonzero((likely > 0.5) & (means >= least))
        if not len(joinable):
            break
        moved, busy = np.arange(count), set()
        for one, other in links[joinable[np.argsort(-means[joinable], kind="stable")]].tolist():
            if busy.isdisjoint((one, other)):
                members = witnesses[one] + witnesses.pop(other)
                witnesses[one], moved[other] = members[:: -(-len(members) // _WITNESSES)], one
                busy |= {one, other}
        home = moved[home]
    return home
