"""Which contrasts a user's labels treat as the same, and holding the other contrasts apart."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from .comparing import NO_NEAR_COPY, compare, contrasts
from .kinds import Contrast

# Up to this share of the near copies that are labelled duplicates may be contrasts of one kind by mistake.
_MISTAKES = 0.05
_STANDARD_ERRORS = 2.0
_LESS_CERTAIN = Contrast.TERM | Contrast.REWORDED
# Probabilities from _KNEE to 1 are squeezed into _KNEE to _CEILING, which still prints as less than a half.
_KNEE, _CEILING = 0.45, 0.49


def tolerated_kinds(
    first: pa.Array, second: pa.Array, labels: np.ndarray, probabilities: np.ndarray | None = None
) -> list[str]:
    """The names of the kinds of contrast that these labelled pairs treat as duplicates. Labels may all be 1.

    Each pair with a kind of contrast is a vote. Duplicates must win by a margin that chance does not explain, which
    takes at least five pairs, and must also outvote the mistakes that any set of labels holds.

    `probabilities` are a trained model's, out of fold. On the less certain kinds, only the pairs that it would join
    vote, so that a model which already tells those pairs apart is left to do so.
    """
    found = compare(first, second)
    is_near = found != NO_NEAR_COPY
    kinds, is_duplicate = found[is_near], np.asarray(labels)[is_near] == 1
    is_joined = np.ones(len(kinds), bool) if probabilities is None else probabilities[is_near] >= 0.5
    is_reworded = kinds & Contrast.REWORDED.value != 0
    mistakes = _MISTAKES * is_duplicate.sum()
    tolerated = Contrast(0)
    for kind in Contrast:
        is_voter = (kinds & kind.value != 0) & (is_reworded == (kind is Contrast.REWORDED))
        if kind in _LESS_CERTAIN:
            is_voter &= is_joined
        votes = is_duplicate[is_voter]
        same, different = votes.sum(), (~votes).sum()
        if probabilities is None or kind not in _LESS_CERTAIN:
            different += mistakes
        if same - different > _STANDARD_ERRORS * np.sqrt(same + different):
            tolerated |= kind
    return tolerated.names


def capped(probabilities: np.ndarray, kinds: np.ndarray, tolerated: Iterable[str] = ()) -> np.ndarray:
    """A copy in which pairs with a contrast that is not tolerated are under 0.5, in the order that they had."""
    allowed = sum({Contrast[name.upper()].value for name in tolerated})
    kinds = np.asarray(kinds, np.uint8)
    reworded = Contrast.REWORDED.value
    is_held = ((kinds | allowed | reworded) != (allowed | reworded)) & (probabilities > _KNEE)
    if allowed & reworded:
        is_held &= kinds & reworded == 0
    squeezed = _KNEE + (probabilities - _KNEE) * ((_CEILING - _KNEE) / (1 - _KNEE))
    return np.where(is_held, squeezed, probabilities)


def guarded(probabilities: np.ndarray, first: pa.Array, second: pa.Array, tolerated: Iterable[str] = ()) -> np.ndarray:
    """The same as `capped` on all the pairs' contrasts, but reads only the pairs that a cap would change."""
    rows = np.flatnonzero(probabilities > _KNEE)
    kinds = np.zeros(len(probabilities), np.uint8)
    kinds[rows] = contrasts(first.take(rows), second.take(rows))
    return capped(probabilities, kinds, tolerated)
