"""A sparse bag of the answer's tokens and bigrams, and of its opening with the question's."""

import numpy as np

from ....features.core.hashed_bags import hashed_bags
from ....features.core.ragged import Ragged, mix
from ....features.core.texts import State
from ....steps.row_tables import Columns
from ..candidates import Candidates

_MOST_TOKENS = 100


def apply(state: State, candidates: Candidates) -> Columns:
    tokens = candidates.texts.tokens("clean")
    answer, question = tokens.head(_MOST_TOKENS).take(candidates.answer), tokens.take(candidates.question)
    openings = Ragged(mix(question.first(), 0) + answer.first(), np.arange(len(candidates) + 1))
    return {"terms": hashed_bags([[answer], [answer.ngrams(2)], [answer.head(1)], [openings]])}
