"""Scoring matching rows of two lists of strings."""

from collections.abc import Callable, Mapping

import numpy as np
from numba import njit
from rapidfuzz import fuzz
from rapidfuzz.process import cpdist

from .columns import Numbers, ratio
from .texts import TextPairs

Scorers = Mapping[str, Callable[..., float]]
CHARACTER_RATIOS = {"ratio": fuzz.ratio, "partial_ratio": fuzz.partial_ratio}
TOKEN_RATIOS = {"token_sort_ratio": fuzz.token_sort_ratio, "token_set_ratio": fuzz.token_set_ratio}
_BUCKETS = 1024


def string_scores(pairs: TextPairs, view: str, scorers: Scorers) -> Numbers:
    first, second = (side.strings(view) for side in pairs)
    return {name: cpdist(first, second, scorer=scorer, dtype=np.float32) for name, scorer in scorers.items()}


def common_substring(pairs: TextPairs, view: str) -> Numbers:
    """The longest one, as a share of the shorter text."""
    a, b = (side.characters(view) for side in pairs)
    longest = _longest_common_substrings(a.values.view(np.int64), a.offsets, b.values.view(np.int64), b.offsets)
    return {"substring_share": ratio(longest, np.minimum(a.lengths, b.lengths))}


@njit(cache=True, nogil=True)
def _longest_common_substrings(
    first: np.ndarray, first_offsets: np.ndarray, second: np.ndarray, second_offsets: np.ndarray
) -> np.ndarray:
    longest = np.zeros(len(first_offsets) - 1, np.int64)
    # Chains of the second texts' places by character. An entry below a text's start is left from an earlier one.
    latest, earlier = np.full(_BUCKETS, -1), np.empty(len(second), np.int64)
    for row in range(len(longest)):
        start, stop = first_offsets[row], first_offsets[row + 1]
        other_start, other_stop = second_offsets[row], second_offsets[row + 1]
        for j in range(other_start, other_stop):
            earlier[j], latest[second[j] % _BUCKETS] = latest[second[j] % _BUCKETS], j
        best, i = 0, start
        # A longer match must cover every (best + 1)th character, so only those are looked up.
        while i < stop:
            j = latest[first[i] % _BUCKETS]
            while j >= other_start:
                after = before = 0
                while i + after < stop and j + after < other_stop and first[i + after] == second[j + after]:
                    after += 1
                reach = min(i - start, j - other_start) if after else 0
                while before < reach and first[i - before - 1] == second[j - before - 1]:
                    before += 1
                best, j = max(best, before + after), earlier[j]
            i += best + 1
        longest[row] = best
    return longest
