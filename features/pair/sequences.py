"""The texts themselves, for the networks."""

from ...steps.row_tables import Columns
from ..core.texts import State, TextPairs


def apply(state: State, pairs: TextPairs) -> Columns:
    return {
        f"{name}{number}": side.array(view)
        for name, view in (("text", "raw"), ("clean", "clean"))
        for number, side in enumerate(pairs, start=1)
    }
