"""Where a question's terms occur in its answer."""

import numpy as np

from ....features.core.jit import jit
from ....features.core.ragged import Ragged


def counts_in(question: Ragged, answer: Ragged) -> np.ndarray:
    """For each of the question's terms, how often its row's answer has it."""
    firsts = first_places(question, question) + question.offsets[question.rows]
    places = first_places(question, answer)
    matched = (places + question.offsets[answer.rows])[places >= 0]
    return np.bincount(matched, minlength=len(question.values))[firsts]


def first_places(question: Ragged, other: Ragged) -> np.ndarray:
    """For each term of the other, its first place in its row's question, or -1."""
    return _first_places(question.values, question.offsets, other.values, other.offsets)


@jit()
def _first_places(asked: np.ndarray, asked_offsets: np.ndarray, terms: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    places = np.full(len(terms), -1)
    for row in range(len(offsets) - 1):
        own = asked[asked_offsets[row] : asked_offsets[row + 1]]
        # One bit for each term spares most of the searches.
        sieve = np.zeros(1024, np.bool_)
        for term in own:
            sieve[term >> np.uint64(54)] = True
        for i in range(offsets[row], offsets[row + 1]):
            if sieve[terms[i] >> np.uint64(54)]:
                for place in range(len(own)):
                    if own[place] == terms[i]:
                        places[i] = place
                        break
    return places
