"""Pairs that share one cell, as in Hugging Face's {"questions": {"id": [1, 2], "text": ["Why?", "How?"]}}."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from .table import Table, first_true
from .typed import with_columns

_TEXTS = (pa.string(), pa.large_string(), pa.string_view())


def with_pairs_spread(table: Table) -> Table:
    """Adds two columns for each list of two texts, such as questions.text1 and questions.text2."""
    for column in filter(table.is_nested, list(table.typed)):
        for name, lists in _lists_in(table.name(column), table.typed[column].combine_chunks()):
            is_pair = pc.equal(pc.list_value_length(lists), 2).fill_null(False)
            if pc.mean(is_pair).as_py() <= 0.9:
                continue
            if (row := first_true(pc.invert(is_pair))) is not None:
                raise table.error(f"{name} should hold two items, as it does in the other rows.", row)
            for side in (0, 1):
                parts = dict(_texts_in(name, pc.list_element(lists, side)))
                headings = [f"{part}{side + 1}" for part in parts]
                table = with_columns(table, headings, [pa.chunked_array([_filled(cells)]) for cells in parts.values()])
    return table


def _lists_in(name: str, cells: pa.Array) -> Iterator[tuple[str, pa.Array]]:
    if pa.types.is_struct(cells.type):
        for field, values in zip(cells.type, cells.flatten(), strict=True):
            yield from _lists_in(f"{name}.{field.name}", values)
    elif pa.types.is_nested(cells.type) and not pa.types.is_map(cells.type):
        yield name, cells


def _texts_in(name: str, cells: pa.Array) -> Iterator[tuple[str, pa.Array]]:
    if pa.types.is_struct(cells.type):
        for field, values in zip(cells.type, cells.flatten(), strict=True):
            yield from _texts_in(f"{name}.{field.name}", values)
    elif cells.type in _TEXTS:
        yield name, cells


def _filled(texts: pa.Array) -> pa.Array:
    return texts.cast(pa.large_string()).fill_null("")
