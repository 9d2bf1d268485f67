"""All the searchable questions, and finding a query's candidates among them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from .letters import unit
from .pairs import components
from .segment import Closeness, Segment

SIGNALS = ("meaning", "words", "crowding", "age", "detail", "same_hour", "length", "length_gap", "group", "is_repeat")
"""What a candidate is ranked by. Only marks give a weight to those after `age`."""
_DAY, _HOUR = 86_400, 3600
# A duplicate is about as likely on any of the first few days.
_FRESH_DAYS = 3


class Candidates(NamedTuple):
    """Best first."""

    rows: np.ndarray
    scores: np.ndarray
    signals: np.ndarray
    closeness: Closeness


class Collection:
    """A row counts through the segments. It never changes, so a search needs no lock."""

    def __init__(self, segments: Sequence[Segment], removed: np.ndarray, duplicates: np.ndarray) -> None:
        """`removed` are keys, and `duplicates` are the pairs of keys that the user marked."""
        self._segments = segments
        self.keys, self.created, self._lengths, self._crowding = (
            np.concatenate([getattr(segment, name) for segment in segments])
            for name in ("keys", "created", "lengths", "crowding")
        )
        self.is_present = ~np.isin(self.keys, removed)
        self.is_dated = ~np.isnan(self.created)
        self._has_dates = bool(self.is_dated.any())
        self._by_key = np.argsort(self.keys, kind="stable")
        self.groups: dict[int, np.ndarray] = {}
        """For each marked row, the rows that marks link it with and itself, earliest first."""
        marked, places = np.unique(self.rows_of(duplicates), return_inverse=True)
        numbers = components(len(marked), places.reshape(-1, 2))
        order = np.lexsort((self.created[marked], numbers))
        for members in np.split(marked[order], np.flatnonzero(np.diff(numbers[order])) + 1):
            self.groups |= dict.fromkeys(members.tolist(), members)

    def rows_of(self, keys: np.ndarray) -> np.ndarray:
        return self._by_key[np.searchsorted(self.keys, keys, sorter=self._by_key)]

    def take(self, rows: np.ndarray) -> Segment:
        parts, start = [], 0
        for segment in self._segments:
            if len(inside := np.flatnonzero((rows >= start) & (rows < start + len(segment)))):
                parts.append((inside, segment.take(rows[inside] - start)))
            start += len(segment)
        if len(parts) < 2:
            return parts[0][1] if parts else self._segments[0].take(rows)
        places, segments = zip(*parts, strict=True)
        return Segment.joined(segments).take(np.argsort(np.concatenate(places)))

    def earlier_than(self, row: int) -> np.ndarray:
        """Which rows a question could have been a duplicate of. Without a date, the order of indexing tells."""
        is_listed_earlier = self.keys < self.keys[row]
        is_older, is_newer = self.created < self.created[row], self.created > self.created[row]
        return self.is_present & (is_older | (is_listed_earlier & ~is_newer))

    def candidates(self, query: Segment, allowed: np.ndarray, weights: np.ndarray, count: int) -> Candidates:
        """Every allowed row is scored, so a narrow filter still fills the list."""
        cosines = [segment.cosines_with(query) for segment in self._segments]
        meaning, words = (np.concatenate(parts) for parts in zip(*cosines, strict=True))
        seconds = self._seconds_between(query.created[0])
        scores = np.zeros(len(meaning), np.float32)
        for signal, weight in zip((meaning, words, self._crowding, age_of(seconds)), weights.tolist(), strict=False):
            scores += np.float32(weight) * signal
        scores[~allowed] = -np.inf
        rows = best_rows(scores, count)

        lengths = np.log1p(self._lengths[rows])
        seconds = np.broadcast_to(seconds, scores.shape)[rows]
        signals = np.column_stack(
            [
                meaning[rows],
                words[rows],
                self._crowding[rows],
                age_of(seconds),
                _detail(self.take(rows).unit_vectors(), query.unit_vectors()[0], scores[rows]),
                np.exp(-seconds / _HOUR),
                lengths,
                np.abs(lengths - np.log1p(query.lengths[0])) * (query.lengths[0] > 0),
                *self._group_signals(rows, allowed),
            ]
        )
        scores = signals @ weights
        order = np.lexsort((self.keys[rows], -scores))
        closeness = Closeness(meaning[rows], words[rows], (self._crowding[rows] + query.crowding[0]) / 2)
        return Candidates(rows[order], scores[order], signals[order], closeness.take(order))

    def _seconds_between(self, date: float) -> np.ndarray:
        """A question without a date counts as one of the usual age."""
        if not self._has_dates or np.isnan(date):
            return np.full(1, _DAY, np.float32)
        seconds = np.abs(date - self.created).astype(np.float32)
        if not self.is_dated.all():
            seconds[~self.is_dated] = np.mean(seconds, where=self.is_dated)
        return seconds

    def _group_signals(self, rows: np.ndarray, allowed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How many duplicates each row has had, and whether it repeats an earlier one itself."""
        others, is_repeat = np.zeros(len(rows)), np.zeros(len(rows))
        for place, row in enumerate(rows.tolist()):
            if (members := self.groups.get(row)) is not None:
                members = members[allowed[members]]
                others[place], is_repeat[place] = len(members) - 1, members[0] != row
        return np.log1p(others), is_repeat


def _detail(vectors: np.ndarray, query: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Each candidate's cosine with the query, once the topic that the best candidates share is taken from both."""
    if not len(scores):
        return scores
    topic = softmax(scores / 2) @ vectors
    return unit(vectors - topic) @ unit((query - topic)[None])[0]


def age_of(seconds: np.ndarray) -> np.ndarray:
    return np.log(seconds / np.float32(_DAY) + np.float32(_FRESH_DAYS))


def best_rows(scores: np.ndarray, count: int) -> np.ndarray:
    """Those with the `count` highest finite scores, in no order."""
    # The best of a stride bound the rest from below, which spares sorting nearly all of them.
    stride = scores[::64]
    floor = np.partition(stride, -count)[-count] if len(stride) > count else -np.inf
    rows = np.flatnonzero(scores >= max(floor, np.finfo(np.float32).min))
    return rows[np.argsort(-scores[rows], kind="stable")[:count]]
