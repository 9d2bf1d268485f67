"""What moved an answer's score, against the other candidates': each family is made the same for all of them."""

from collections.abc import Mapping

import numpy as np

from ...features.core.ragged import Ragged
from ...stacking.explanation import as_text, family_effects, largest
from ...stacking.stored_stack import StoredStack
from ...steps.row_tables import Columns

_SHOWN = 3


def explanations(stack: StoredStack, features: Mapping[str, Columns], lists: Ragged) -> np.ndarray:
    """For each row, text such as `similarity +1.20; quality -0.31`."""

    def levelled(values: np.ndarray) -> np.ndarray:
        known = ~np.isnan(values)
        means = lists.sum(np.where(known, values, 0)) / np.maximum(lists.sum(known), 1)
        return np.where(known, means[lists.rows], np.nan).astype(np.float32)

    effects = {name: effect - levelled(effect) for name, effect in family_effects(stack, features, levelled).items()}
    rows = (dict(zip(effects, row, strict=True)) for row in zip(*effects.values(), strict=True))
    return np.array([as_text(largest(row, _SHOWN)) or "nothing sets it apart" for row in rows], object)
