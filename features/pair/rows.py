"""Rows of two texts each."""

from functools import cached_property

import numpy as np
import pyarrow as pa

from ..core.texts import TextPairs
from ..row_source import RowSource


class PairSource(RowSource):
    def take(self, rows: np.ndarray) -> TextPairs:
        first, second = (self.prepared.take(side[rows]) for side in self._sides)
        return TextPairs(first, second, self.files)

    def texts_of(self, rows: np.ndarray) -> list[pa.Array]:
        return [self.texts.take(side[rows]) for side in self._sides]

    @cached_property
    def _sides(self) -> list[np.ndarray]:
        return [self.rows[side].to_numpy() for side in ("first", "second")]
