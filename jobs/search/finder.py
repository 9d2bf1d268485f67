"""One search: retrieving candidates, judging them, and putting them in order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from .collection import Candidates, Collection
from .judge import SURE, Judge
from .profile import Profile
from .question import LIKELY, RELATED, Match, Question, Wording
from .ranking import POOL
from .segment import Rows, Segment
from .spelling import Vocabulary

Fetch = Callable[[Sequence[int]], dict[int, Question]]
"""The questions with some keys."""

_FEWEST_JUDGED = 16
# A match for the words as they were typed comes before an equal one for the mended words.
_MENDING_COST = 1.0
_MODEL_WEIGHT = 2.0


@dataclass(frozen=True)
class Finder:
    profile: Profile
    collection: Collection
    vocabulary: Vocabulary
    weights: np.ndarray
    judge: Judge
    fetch: Fetch

    def search(self, query: Wording, date: float, allowed: np.ndarray, top: int) -> list[Match]:
        title, body = query
        readings = list(dict.fromkeys([query, query if body else (self.vocabulary.mended(title), body)]))
        described = self.profile.describe(Rows.numbered(readings, np.full(len(readings), date)))
        found = [self._candidates(described.take(np.array([row])), allowed) for row in range(len(readings))]
        rows, scores = _merged(found, max(top, _FEWEST_JUDGED))
        related = np.concatenate([one.rows[self.judge.are_related(one.closeness)] for one in found])
        return self._matches(query, described, rows, scores, np.isin(rows, related))[:top]

    def earlier_matches(self, row: int, query: Wording, top: int) -> list[Match]:
        """What a search for an indexed question would have found when it was asked."""
        described = self.collection.take(np.array([row]))
        found = self._candidates(described, self.collection.earlier_than(row))
        rows, scores = _merged([found], max(top, _FEWEST_JUDGED))
        return self._matches(query, described, rows, scores, np.zeros(len(rows), bool))[:top]

    def _candidates(self, described: Segment, allowed: np.ndarray) -> Candidates:
        return self.collection.candidates(described, allowed, self.weights, POOL)

    def _matches(
        self, query: Wording, described: Segment, rows: np.ndarray, scores: np.ndarray, is_related: np.ndarray
    ) -> list[Match]:
        """The verdict is on the query as it was typed, which is the first row of `described`."""
        keys = self.collection.keys[rows].tolist()
        by_key = self.fetch(keys)
        # Another process may have deleted one just now.
        kept = np.array([key in by_key for key in keys], bool)
        questions = [by_key[key] for key in keys if key in by_key]
        if not questions:
            return []
        closeness = self.collection.take(rows[kept]).closeness_to(described)
        probabilities = self.judge.probabilities([(query, question.wording) for question in questions], closeness)
        probabilities = np.maximum(probabilities, RELATED * is_related[kept])
        scores = scores[kept]
        if self.profile.uses_bag:
            scores = scores + _MODEL_WEIGHT * logit(np.clip(probabilities, RELATED, SURE))
        return [
            Match(**vars(questions[place]), probability=round(probability, 6))
            for place, probability in in_order(scores, probabilities)
        ]


def _merged(found: Sequence[Candidates], count: int) -> tuple[np.ndarray, np.ndarray]:
    """The best rows under any reading of the query, and their scores."""
    rows = np.concatenate([one.rows for one in found])
    scores = np.concatenate([one.scores - _MENDING_COST * place for place, one in enumerate(found)])
    order = np.argsort(-scores, kind="stable")
    _, firsts = np.unique(rows[order], return_index=True)
    best = order[np.sort(firsts)[:count]]
    return rows[best], scores[best]


def in_order(scores: np.ndarray, probabilities: np.ndarray) -> list[tuple[int, float]]:
    """Copies, then the likely, the related and the rest, each by score. Gives places with the probabilities to show.

    None is shown with a higher probability than the one before it. That lowers some, but changes no verdict.
    """
    bands = np.digitize(probabilities, [RELATED, LIKELY, SURE])
    order = np.lexsort((-scores, -bands))
    return list(zip(order.tolist(), np.minimum.accumulate(probabilities[order]).tolist(), strict=True))
