"""Rows of one text each."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from ..core.texts import Texts
from ..row_source import RowSource


@dataclass(frozen=True)
class SingleTexts:
    texts: Texts
    files: Mapping[str, Path]


class TextSource(RowSource):
    def take(self, rows: np.ndarray) -> SingleTexts:
        return SingleTexts(self.prepared.take(self.rows["text"].to_numpy()[rows]), self.files)

    def texts_of(self, rows: np.ndarray) -> list[pa.Array]:
        return [self.texts.take(self.rows["text"].to_numpy()[rows])]
