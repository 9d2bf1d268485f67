"""Turning a model's input tables into batches. A column's type says what it is."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from operator import methodcaller
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy import sparse

from ..models.learner import Batch
from ..steps.row_tables import BAG_COLUMNS, RowTable, chunks
from .predictions import as_matrix, link


class Inputs:
    def __init__(
        self, features: Mapping[str, Path], predictions: Mapping[str, Path], segments: Path | None, drift: Path | None
    ) -> None:
        """`drift` names the columns to blank."""
        self._tables = [RowTable(path) for path in (*predictions.values(), *features.values())]
        self._predictions = len(predictions)
        self._segments = RowTable(segments) if segments else None
        origins = ["predictions" for _ in predictions] + list(features)
        dense = [
            (origin, column.name)
            for origin, table in zip(origins, self._tables, strict=True)
            for column in table.schema
            if pa.types.is_floating(column.type)
        ]
        self.origins = [origin for origin, _ in dense]
        """The input that each dense column comes from."""
        drifted = json.loads(drift.read_bytes()) if drift else {}
        self._blanked = [place for place, (origin, name) in enumerate(dense) if name in drifted.get(origin, ())]

    def train(self, fold: int, rows: np.ndarray) -> Batch:
        """The training rows in this mask, as the model that predicts `fold` may see them."""

        def part(span: slice) -> Batch:
            return self._batch(lambda table: table.train(fold, span).filter(rows[span]))

        return joined([part(span) for span in chunks(0, len(rows))])

    def test(self) -> Iterator[Batch]:
        for span in chunks(0, self._tables[0].test_rows):
            yield self._batch(methodcaller("test", span))

    def _batch(self, read: Callable[[RowTable], pa.Table]) -> Batch:
        tables = list(map(read, self._tables))
        columns = [
            (name, column.to_numpy() if pa.types.is_floating(column.type) else column.combine_chunks())
            for table in tables[self._predictions :]
            for name, column in zip(table.column_names, table.columns, strict=True)
        ]
        batch = as_batch(columns, list(map(as_matrix, tables[: self._predictions])))
        batch.dense[:, self._blanked] = 0
        return replace(batch, segments=read(self._segments).column(0).to_numpy()) if self._segments else batch


def as_batch(columns: Sequence[tuple[str, np.ndarray | pa.Array]], predictions: Sequence[np.ndarray] = ()) -> Batch:
    """Other models' predictions become the first dense columns."""
    numbers = [column for below in predictions for column in link(below).T]
    numbers += [values for _, values in columns if isinstance(values, np.ndarray)]
    others = [(name, values) for name, values in columns if not isinstance(values, np.ndarray)]
    dense = np.array(numbers, np.float32) if numbers else np.empty((0, len(others[0][1])), np.float32)
    bags = [_matrix(values) for _, values in others if pa.types.is_list(values.type)]
    texts = {name: values for name, values in others if not pa.types.is_list(values.type)}
    # Hashed terms share one range of columns, so several bags are joined by adding them.
    bag = sum(bags[1:], bags[0]) if bags else None
    return Batch(np.ascontiguousarray(dense.T), bag, texts)


def _matrix(lists: pa.ListArray) -> sparse.csr_array:
    offsets, indices = lists.offsets.to_numpy(), lists.flatten().to_numpy()
    ones = np.ones(len(indices), np.int8)
    return sparse.csr_array((ones, indices, offsets - offsets[0]), shape=(len(lists), BAG_COLUMNS))


def joined(parts: list[Batch]) -> Batch:
    return Batch(
        np.concatenate([part.dense for part in parts]),
        None if parts[0].bags is None else sparse.vstack([part.bags for part in parts], format="csr"),
        {name: pa.concat_arrays([part.texts[name] for part in parts]) for name in parts[0].texts},
        None if parts[0].segments is None else np.concatenate([np.asarray(part.segments) for part in parts]),
    )
