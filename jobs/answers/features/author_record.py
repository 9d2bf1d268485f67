"""How the author's other answers were judged."""

import numpy as np

from ....features.core.columns import Numbers
from ....features.core.ragged import look_up
from ....features.core.texts import State
from ..candidates import Candidates

# An author starts with this many imagined answers of usual quality.
_PRIOR_ANSWERS = 4


def fit(candidates: Candidates, targets: np.ndarray) -> State:
    authors = candidates.people("author")
    known = ~np.isnan(targets) & (authors != 0)
    names, author = np.unique(authors[known], return_inverse=True)
    counts, excess = np.bincount(author), targets[known] - targets[known].sum() / max(known.sum(), 1)
    return {
        "authors": names,
        "excess": np.r_[np.bincount(author, excess) / (counts + _PRIOR_ANSWERS), 0],
        # A share, so that it means the same whatever part of the labels is hidden.
        "activity": np.r_[counts / max(known.sum(), 1), 0],
    }


def apply(state: State, candidates: Candidates) -> Numbers:
    places = look_up(state["authors"], candidates.people("author"))
    return {"excess": state["excess"][places], "activity": np.log1p(1000 * state["activity"][places])}
