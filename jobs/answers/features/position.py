"""Where the answer stands in its thread."""

import numpy as np

from ....features.core.columns import Numbers
from ....features.core.texts import State
from ..candidates import Candidates


def apply(state: State, candidates: Candidates) -> Numbers:
    lists, positions = candidates.lists, candidates.numbers("position")
    # Counted from the thread's first answer, since tables count from 0 or from 1.
    after_first = positions - lists.holding(positions).reduce(np.fmin, np.nan)[lists.rows]
    return {"after_first": after_first, "log_after_first": np.log1p(after_first)}
