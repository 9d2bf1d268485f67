"""Rows of two texts each."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa

from ...data.pairs import Pairs
from ..core.texts import TextPairs, Texts
from ..row_source import RowSource
from .openings import past_shared_openings


class PairSource(RowSource):
    def take(self, rows: np.ndarray) -> TextPairs:
        first, second = (side[rows] for side in self._sides)
        return _paired(self.prepared, self.texts, first, second, self.files)

    def texts_of(self, rows: np.ndarray) -> list[pa.Array]:
        return [self.texts.take(side[rows]) for side in self._sides]

    @cached_property
    def _sides(self) -> list[np.ndarray]:
        return [self.rows[side].to_numpy() for side in ("first", "second")]


def text_pairs(
    left: pa.Array | pa.ChunkedArray, right: pa.Array | pa.ChunkedArray, files: Mapping[str, Path]
) -> TextPairs:
    """New pairs, as a run's own are prepared."""
    pairs = Pairs.from_texts(left, right)
    return _paired(Texts.of(pairs.texts), pairs.texts, pairs.first, pairs.second, files)


def _paired(
    prepared: Texts, whole: pa.Array, first: np.ndarray, second: np.ndarray, files: Mapping[str, Path]
) -> TextPairs:
    sides = [prepared.take(first), prepared.take(second)]
    rows, rests = past_shared_openings(whole, first, second)
    if len(rows):
        sides = [side.replacing(rows, Texts.of(rest)) for side, rest in zip(sides, rests, strict=True)]
    return TextPairs(sides[0], sides[1], files)
