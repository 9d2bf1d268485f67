"""The pairs that need no model: two copies of a text, and those with a blank one."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...data.limits import MAX_CELL_CHARACTERS
from ..core.texts import Texts

_SURE = np.float32(0.999)
# After a number or a bracket, ! is a factorial.
_LAST_MARKS = r"([\pN)](?: !)+)?[ ?.!。؟]*$"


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
