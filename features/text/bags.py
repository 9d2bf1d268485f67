"""A sparse bag of the text's stems and bigrams."""

from ...steps.row_tables import Columns
from ..core.hashed_bags import hashed_bags
from ..core.texts import State
from .rows import SingleTexts


def apply(state: State, rows: SingleTexts) -> Columns:
    return {"terms": hashed_bags([[rows.texts.tokens("stem")], [rows.texts.tokens("clean").ngrams(2)]])}
