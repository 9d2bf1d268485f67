"""Scoring matching rows of two lists of strings."""

from collections.abc import Callable, Mapping

import numpy as np
from numba import njit
from rapidfuzz import fuzz
from rapidfuzz.process import cpdist

from .columns import Numbers, ratio
from .texts import TextPairs

FUZZY_RATIOS: dict[str, Callable[..., float]] = {
    "ratio": fuzz.ratio,
    "partial_ratio": fuzz.partial_ratio,
    "token_sort_ratio": fuzz.token_sort_ratio,
    "token_set_ratio": fuzz.token_set_ratio,
}


def string_scores(pairs: TextPairs, view: str, scorers: Mapping[str, Callable[..., float]]) -> Numbers:
    first, second = (side.strings(view) for side in pairs)
    return {name: cpdist(first, second, scorer=scorer, dtype=np.float32) for name, scorer in scorers.items()}


def common_substring(pairs: TextPairs, view: str) -> Numbers:
    """The longest one, as a share of the shorter text."""
    a, b = (side.characters(view) for side in pairs)
    longest = _longest_common_substrings(a.values.astype(np.int32), a.offsets, b.values.astype(np.int32), b.offsets)
    return {"substring_share": ratio(longest, np.minimum(a.lengths, b.lengths))}


@njit(cache=True, nogil=True)
def _longest_common_substrings(
    first: np.ndarray, first_offsets: np.ndarray, second: np.ndarray, second_offsets: np.ndarray
) -> np.ndarray:
    longest = np.zeros(len(first_offsets) - 1, np.int64)
    for row in range(len(longest)):
        a = first[first_offsets[row] : first_offsets[row + 1]]
        b = second[second_offsets[row] : second_offsets[row + 1]]
        best = 0
        for shift in range(1 - len(a), len(b)):
            start, stop = max(0, -shift), min(len(a), len(b) - shift)
            # A longer match is checked from its far end, so one mismatch skips its whole length.
            while start + best < stop:
                i = start + best
                while i >= start and a[i] == b[i + shift]:
                    i -= 1
                if i >= start:
                    start = i + 1
                else:
                    while start + best < stop and a[start + best] == b[start + best + shift]:
                        best += 1
        longest[row] = best
    return longest
