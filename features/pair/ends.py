"""The share of common tokens among the first, and among the last, one to six."""

import numpy as np

from ..core.columns import Numbers, ratio
from ..core.ragged import Ragged
from ..core.terms import compare
from ..core.texts import State, TextPairs


def apply(state: State, pairs: TextPairs) -> Numbers:
    columns: Numbers = {}
    for end, cut in (("first", Ragged.head), ("last", Ragged.tail)):
        for count in range(1, 7):
            found = compare(*(cut(side.tokens("stem"), count) for side in pairs)).distinct
            columns[f"{end}_{count}_shared"] = ratio(found.shared, np.maximum(found.first, found.second))
    return columns
