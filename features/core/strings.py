"""Scoring matching rows of two lists of strings."""

from collections.abc import Callable, Mapping, Sequence
from itertools import compress

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.process import cpdist

from .columns import Numbers, ratio
from .jit import jit
from .texts import TextPairs

Scorers = Mapping[str, Callable[..., float]]
CHARACTER_RATIOS = {"ratio": fuzz.ratio, "partial_ratio": fuzz.partial_ratio}
TOKEN_RATIOS = {"token_sort_ratio": fuzz.token_sort_ratio, "token_set_ratio": fuzz.token_set_ratio}
_BUCKETS = 1024
# Trying every alignment takes the cube of the shorter text's length.
_LONGEST_ALIGNED, _STRETCHES = 200, 4


def string_scores(pairs: TextPairs, view: str, scorers: Scorers) -> Numbers:
    first, second = (side.strings(view) for side in pairs)
    return {name: scores_of(first, second, scorer) for name, scorer in scorers.items()}


def scores_of(first: Sequence[str], second: Sequence[str], scorer: Callable[..., float]) -> np.ndarray:
    if scorer is not fuzz.partial_ratio:
        return cpdist(first, second, scorer=scorer, dtype=np.float32)
    shorter = np.minimum(*(np.fromiter(map(len, side), np.int64, len(side)) for side in (first, second)))
    is_exact, scores = shorter <= _LONGEST_ALIGNED, np.empty(len(first), np.float32)
    for rows, own_scorer in ((is_exact, scorer), (~is_exact, _roughly_aligned_ratio)):
        sides = (list(compress(side, rows.tolist())) for side in (first, second))
        scores[rows] = cpdist(*sides, scorer=own_scorer, dtype=np.float32)
    return scores


def _roughly_aligned_ratio(one: str, other: str, **_: object) -> float:
    """The best ratio of the shorter text to a few evenly spaced stretches of the longer."""
    shorter, longer = sorted((one, other), key=len)
    starts = {(len(longer) - len(shorter)) * step // (_STRETCHES - 1) for step in range(_STRETCHES)}
    return max(fuzz.ratio(shorter, longer[start : start + len(shorter)]) for start in starts)


def common_substring(pairs: TextPairs, view: str) -> Numbers:
    """The longest one, as a share of the shorter text."""
    a, b = (side.characters(view) for side in pairs)
    longest = _longest_common_substrings(a.values.view(np.int64), a.offsets, b.values.view(np.int64), b.offsets)
    return {"substring_share": ratio(longest, np.minimum(a.lengths, b.lengths))}


@jit()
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
