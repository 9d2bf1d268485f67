"""A task's cached rows, cut into the chunks that its families read."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ..steps.row_tables import RowTable, chunks
from .core.texts import Corpus, Texts


class RowSource(ABC):
    """The part `rows` has the training rows and then the test rows, which point into the distinct `texts`."""

    def __init__(self, parts: Mapping[str, Path], views: list[str], files: Mapping[str, Path], seed: int) -> None:
        self.parts, self.files = parts, files
        self._views, self._seed = views, seed
        self.train_rows = RowTable(parts["rows"]).train_rows
        self.rows = pq.read_table(parts["rows"], use_threads=False)

    @abstractmethod
    def take(self, rows: np.ndarray) -> Any:
        """These rows, as `apply` reads them."""

    @abstractmethod
    def texts_of(self, rows: np.ndarray) -> list[pa.Array]:
        """The text of each of these rows, or its two texts, as the user wrote them."""

    def corpus(self) -> Any:
        """What a family without labels is fitted on."""
        return Corpus(self.prepared, self._seed, self.files)

    def in_chunks(self, rows: np.ndarray) -> list[np.ndarray]:
        return [rows[span] for span in chunks(0, len(rows), self.prepared.chunk_rows())]

    @cached_property
    def prepared(self) -> Texts:
        return Texts.read(self.parts["prepared"], self._views)

    @cached_property
    def texts(self) -> pa.Array:
        return pq.read_table(self.parts["texts"], use_threads=False).column(0).combine_chunks()
