"""The texts themselves, for the cross-encoder."""

from ....features.core.texts import State
from ....steps.row_tables import Columns
from ..candidates import Candidates


def apply(state: State, candidates: Candidates) -> Columns:
    raw = candidates.texts.array("raw")
    return {"text1": raw.take(candidates.question), "text2": raw.take(candidates.answer)}
