"""The text itself, for the networks."""

from ...steps.row_tables import Columns
from ..core.texts import State
from .rows import SingleTexts


def apply(state: State, rows: SingleTexts) -> Columns:
    return {"text1": rows.texts.array("raw"), "clean1": rows.texts.array("clean")}
