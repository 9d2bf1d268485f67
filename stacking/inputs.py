"""Turning a model's input tables into batches. A column's type says what it is."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy import sparse

from ..models.learner import Batch
from ..steps.tables import BAG_COLUMNS, Table, chunks
from .metrics import logit


class Inputs:
    def __init__(self, features: Mapping[str, Path], predictions: Mapping[str, Path], segments: Path) -> None:
        self._tables = [Table(path) for path in (*predictions.values(), *features.values())]
        self._predictions = len(predictions)
        self._segments = Table(segments)
        self.origins = [
            name
            for name, table in zip(["predictions"] * len(predictions) + list(features), self._tables, strict=True)
            for kind in table.schema.types
            if pa.types.is_floating(kind)
        ]
        """The input that each dense column comes from."""

    def train(self, fold: int, rows: np.ndarray) -> Batch:
        """The training rows in this mask, as the model that predicts `fold` may see them."""
        parts = [
            self._batch([table.train(fold, span) for table in (*self._tables, self._segments)], rows[span])
            for span in chunks(0, len(rows))
        ]
        return _joined(parts)

    def test(self) -> Iterator[Batch]:
        for span in chunks(0, self._segments.test_rows):
            yield self._batch([table.test(span) for table in (*self._tables, self._segments)], None)

    def _batch(self, tables: list[pa.Table], rows: np.ndarray | None) -> Batch:
        *inputs, segments = tables if rows is None else [table.filter(rows) for table in tables]
        dense, bags, texts = np.empty((len(self.origins), len(segments)), np.float32), [], {}
        filled = 0
        for table in inputs:
            for name, column in zip(table.column_names, table.columns, strict=True):
                if pa.types.is_floating(column.type):
                    dense[filled] = logit(column.to_numpy()) if filled < self._predictions else column.to_numpy()
                    filled += 1
                elif pa.types.is_list(column.type):
                    bags.append(_matrix(column.combine_chunks()))
                else:
                    texts[name] = column.combine_chunks()
        joined = sparse.hstack(bags, format="csr") if len(bags) > 1 else next(iter(bags), None)
        return Batch(np.ascontiguousarray(dense.T), joined, texts, segments.column(0).to_numpy())


def _matrix(lists: pa.ListArray) -> sparse.csr_array:
    offsets, indices = lists.offsets.to_numpy(), lists.flatten().to_numpy()
    ones = np.ones(len(indices), np.int8)
    return sparse.csr_array((ones, indices, offsets - offsets[0]), shape=(len(lists), BAG_COLUMNS))


def _joined(parts: list[Batch]) -> Batch:
    return Batch(
        np.concatenate([part.dense for part in parts]),
        None if parts[0].bags is None else sparse.vstack([part.bags for part in parts], format="csr"),
        {name: pa.concat_arrays([part.texts[name] for part in parts]) for name in parts[0].texts},
        np.concatenate([part.segments for part in parts if part.segments is not None]),
    )
