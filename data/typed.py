"""Columns of numbers, bytes, lists and objects, as parquet and JSON have them, turned into text."""

from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .table import Table, Unreadable

LIST_SEPARATOR = ", "
# An object such as GitHub's author or label is known by the first of these keys that it has.
_NAMING_KEYS = ("login", "name", "displayName", "title", "text", "body")
_NO_TEXT = "holds bytes or vectors, not UTF-8 text."
_TEXT = pa.large_string()


def with_columns(table: Table, headings: Sequence[str], columns: Sequence[pa.ChunkedArray]) -> Table:
    """The table with these columns after its own."""
    texts, typed, unreadable = list(table.columns), dict(table.typed), dict(table.unreadable)
    for index, column in enumerate(columns, start=len(texts)):
        if column.type != _TEXT and column.type != pa.string():
            typed[index] = column
        try:
            # In JSON a null stands for a missing key, which the table must still show.
            is_kept = table.is_json and column.type == _TEXT
            texts.append(column if is_kept else pa.chunked_array(list(map(as_text, column.chunks)), _TEXT))
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            texts.append(pa.chunked_array([blanks(len(column))]))
            unreadable[index] = Unreadable(np.arange(len(column)), _NO_TEXT)
    return replace(table, header=[*(table.header or []), *headings], columns=texts, typed=typed, unreadable=unreadable)


def as_text(cells: pa.Array) -> pa.Array:
    """Each cell as a person would type it. A missing value is the empty text."""
    kind = cells.type
    if kind == pa.uuid():
        return pa.array(["" if cell is None else str(UUID(bytes=cell)) for cell in cells.storage.to_pylist()], _TEXT)
    if isinstance(cells, pa.ExtensionArray):
        return as_text(cells.storage)
    if pa.types.is_dictionary(kind):
        return as_text(cells.dictionary).take(cells.indices).fill_null("")
    if pa.types.is_floating(kind):
        return _float_text(cells)
    if pa.types.is_struct(kind):
        return _object_text(cells)
    if pa.types.is_map(kind):
        return _list_text(cells.cast(pa.list_(pa.struct([kind.key_field, kind.item_field]))))
    if pa.types.is_nested(kind):
        return _list_text(cells)
    try:
        return cells.cast(_TEXT).fill_null("")
    except pa.ArrowInvalid:
        if pc.all(pc.equal(pc.binary_length(cells), 16)).as_py():
            return as_text(pa.ExtensionArray.from_storage(pa.uuid(), cells.cast(pa.binary(16))))
        raise


def _float_text(cells: pa.Array) -> pa.Array:
    """Whole numbers are written out, since a column of ids turns into floats as soon as one is missing."""
    exact = cells.cast(pa.float64())
    is_whole = pc.and_(pc.equal(pc.floor(exact), exact), pc.less(pc.abs(exact), 2.0**63))
    whole = pc.if_else(is_whole, exact, None).cast(pa.int64()).cast(_TEXT)
    return pc.if_else(pc.is_nan(exact), None, pc.coalesce(whole, cells.cast(_TEXT))).fill_null("")


def _list_text(cells: pa.Array) -> pa.Array:
    # As text, a column of embeddings would be several times the size of the whole file.
    if pa.types.is_floating(cells.type.value_type):
        raise pa.ArrowNotImplementedError(_NO_TEXT)
    ends = np.cumsum(pc.list_value_length(cells).fill_null(0).to_numpy())
    lists = pa.LargeListArray.from_arrays(np.r_[0, ends], as_text(pc.list_flatten(cells)))
    return pc.binary_join(lists, pa.scalar(LIST_SEPARATOR, _TEXT))


def _object_text(cells: pa.Array) -> pa.Array:
    keys = [field.name for field in cells.type]
    if naming := next((key for key in _NAMING_KEYS if key in keys), None):
        return as_text(pc.struct_field(cells, [naming]))
    text = blanks(len(cells))
    for key, values in zip(keys, map(as_text, cells.flatten()), strict=True):
        entry = pc.if_else(pc.equal(values, ""), values, pc.utf8_replace_slice(values, 0, 0, f"{key}: "))
        text = joined(text, entry, LIST_SEPARATOR)
    return text


def joined(start: pa.Array | pa.ChunkedArray, end: pa.Array | pa.ChunkedArray, separator: str = " ") -> pa.Array:
    """Row by row. An empty part adds no separator."""
    gap = pc.if_else(pc.or_(pc.equal(start, ""), pc.equal(end, "")), "", separator).cast(_TEXT)
    return pc.binary_join_element_wise(start, end, gap)


def stacked(*columns: pa.ChunkedArray) -> pa.ChunkedArray:
    """Columns of text, one below the other."""
    return pa.chunked_array([chunk for column in columns for chunk in column.chunks], _TEXT)


def blanks(count: int) -> pa.Array:
    return pa.repeat(pa.scalar("", _TEXT), count)
