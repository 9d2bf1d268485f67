"""The queue of pairs that wait for a person's verdict."""

from dataclasses import dataclass

import numpy as np

from .finder import Finder
from .question import Match, Question

# Doubtful pairs are offered too, since verdicts on them teach the most.
_LEAST_PROBABILITY = 0.2
_MATCHES_TO_A_QUESTION = 3
_MOST_QUESTIONS_READ = 200


@dataclass(frozen=True)
class Queue:
    pairs: list[tuple[Question, Match]]
    """A question, and an earlier one that it may repeat."""
    next: int | None
    """Where to go on, or None once the oldest question has been read."""


def review_queue(finder: Finder, allowed: np.ndarray, top: int, after: int | None) -> Queue:
    """Reads a bounded number of the allowed questions, from the last indexed back."""
    collection = finder.collection
    keys = collection.keys[allowed if after is None else allowed & (collection.keys < after)]
    keys = np.sort(keys)[::-1]
    read = keys[:_MOST_QUESTIONS_READ]
    questions, pairs = finder.fetch(read.tolist()), []
    for place, (key, row) in enumerate(zip(read.tolist(), collection.rows_of(read).tolist(), strict=True)):
        if question := questions.get(key):
            group = collection.groups.get(row, [row])
            # A question that is known to repeat an earlier one needs no other.
            matches = finder.earlier_matches(row, question.wording, _MATCHES_TO_A_QUESTION) if group[0] == row else []
            open_matches = [match for match in matches if not finder.judge.knows((question.wording, match.wording))]
            pairs += [(question, match) for match in open_matches if match.probability >= _LEAST_PROBABILITY][:1]
        if len(pairs) == top or place == len(read) - 1:
            return Queue(pairs, key if place < len(keys) - 1 else None)
    return Queue([], None)
