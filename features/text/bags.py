"""A sparse bag of the text's stems, words and pairs of words."""

from ...steps.row_tables import Columns
from ..core.hashed_bags import hashed_bags
from ..core.texts import State
from .rows import SingleTexts


def apply(state: State, rows: SingleTexts) -> Columns:
    words = rows.texts.tokens("clean")
    return {"terms": hashed_bags([[rows.texts.tokens("stem")], [words], [words.ngrams(2)]])}
