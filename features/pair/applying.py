"""Text families with their stored state, applied to new pairs."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...data.limits import MAX_CELL_CHARACTERS
from ...steps.code import load
from ...steps.row_tables import Columns
from ..catalog import module_of
from ..core.columns import as_stored
from ..core.texts import State, TextPairs, Texts

_SURE = np.float32(0.999)
# After a number or a bracket, ! is a factorial.
_LAST_MARKS = r"([\pN)](?: !)+)?[ ?.!。؟]*$"


def apply_families(states: Mapping[str, State], pairs: TextPairs) -> dict[str, Columns]:
    return {name: as_stored(load(module_of(name)).apply(state, pairs)) for name, state in states.items()}


def with_plain_cases(probabilities: np.ndarray, left: pa.Array, right: pa.Array) -> np.ndarray:
    """Few training tables pair a text with itself or with nothing, so a model cannot be trusted with either.

    `left` and `right` are the whole texts, as the user wrote them.
    """
    clean = Texts.of(pa.concat_arrays([left, right]), MAX_CELL_CHARACTERS).array("clean")
    bare = pc.replace_substring_regex(clean, _LAST_MARKS, r"\1", max_replacements=1)
    count = len(left)
    is_blank = pc.or_(pc.equal(clean[:count], ""), pc.equal(clean[count:], "")).to_numpy(False)
    is_copy = pc.and_(pc.equal(bare[:count], bare[count:]), pc.not_equal(bare[:count], "")).to_numpy(False)
    return np.where(is_blank, 1 - _SURE, np.maximum(probabilities, is_copy * _SURE))
