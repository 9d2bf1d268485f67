"""Rows of two texts each."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ...data.fields import Field
from ...data.pairs import Pairs
from ..core.texts import TextPairs, Texts
from ..row_source import RowSource
from .openings import past_shared_openings


class PairSource(RowSource):
    def take(self, rows: np.ndarray) -> TextPairs:
        first, second = (side[rows] for side in self._sides)
        pairs = _paired(self.prepared, self.texts, first, second, self.files)
        return replace(pairs, fields=[field.take(rows) for field in self._fields])

    def texts_of(self, rows: np.ndarray) -> list[pa.Array]:
        return [self.texts.take(side[rows]) for side in self._sides]

    @cached_property
    def _fields(self) -> list[Field]:
        """The part `fields` has each field's left column and then its right one."""
        if "fields" not in self.parts:
            return []
        table, fields = pq.read_table(self.parts["fields"]), []
        for name, left, right in zip(table.column_names[::2], table.columns[::2], table.columns[1::2], strict=True):
            numeric = pa.types.is_floating(left.type)
            sides = (left.to_numpy(), right.to_numpy()) if numeric else (left, right)
            fields.append(Field(name.removeprefix("left_"), *sides, numeric))
        return fields

    @cached_property
    def _sides(self) -> list[np.ndarray]:
        return [self.rows[side].to_numpy() for side in ("first", "second")]


def text_pairs(
    left: pa.Array | pa.ChunkedArray,
    right: pa.Array | pa.ChunkedArray,
    files: Mapping[str, Path],
    fields: Sequence[Field] = (),
) -> TextPairs:
    """New pairs, as a run's own are prepared."""
    pairs = Pairs.from_texts(left, right)
    return replace(_paired(Texts.of(pairs.texts), pairs.texts, pairs.first, pairs.second, files), fields=fields)


def _paired(
    prepared: Texts, whole: pa.Array, first: np.ndarray, second: np.ndarray, files: Mapping[str, Path]
) -> TextPairs:
    sides = [prepared.take(first), prepared.take(second)]
    rows, rests = past_shared_openings(whole, first, second)
    if len(rows):
        sides = [side.replacing(rows, Texts.of(rest)) for side, rest in zip(sides, rests, strict=True)]
    return TextPairs(sides[0], sides[1], files)
