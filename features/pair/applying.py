"""Text families with their stored state, applied to new pairs."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...data.pairs import Pairs
from ...steps.code import load
from ...steps.row_tables import Columns
from ..catalog import module_of
from ..core.columns import as_stored
from ..core.texts import State, TextPairs, Texts

_SURE = np.float32(0.999)


def text_pairs(
    left: pa.Array | pa.ChunkedArray, right: pa.Array | pa.ChunkedArray, files: Mapping[str, Path]
) -> TextPairs:
    pairs = Pairs.from_texts(left, right)
    texts = Texts.of(pairs.texts)
    return TextPairs(texts.take(pairs.first), texts.take(pairs.second), files)


def apply_families(states: Mapping[str, State], pairs: TextPairs) -> dict[str, Columns]:
    return {name: as_stored(load(module_of(name)).apply(state, pairs)) for name, state in states.items()}


def with_plain_cases(probabilities: np.ndarray, first: Texts, second: Texts) -> np.ndarray:
    """Few training tables pair a text with itself or with nothing, so a model cannot be trusted with either."""
    one, other = (pc.utf8_rtrim(side.array("clean"), " ?.!。؟") for side in (first, second))
    is_blank = pc.or_(*(pc.equal(side.array("clean"), "") for side in (first, second))).to_numpy(False)
    is_copy = pc.and_(pc.equal(one, other), pc.not_equal(one, "")).to_numpy(False)
    return np.where(is_blank, 1 - _SURE, np.maximum(probabilities, is_copy * _SURE))
