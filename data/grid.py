"""From numbered rows of cells, as text files and spreadsheets have them, to a Table."""

import math
from array import array
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from statistics import median_high
from typing import Any

import numpy as np
import pyarrow as pa

from ..errors import InputError
from .header import find_header
from .limits import check_size
from .table import Table, quoted

Row = tuple[int, list[Any]]
"""A line's number and its cells."""

_HEAD_ROWS = 200
# Small batches keep Python's strings in the processor's cache, and away from the garbage collector.
_BATCH_ROWS = 512


def table_of_rows(path: Path, rows: Iterable[Row], names: Iterable[str], *, spreadsheet: bool) -> Table:
    blank_lines: list[int] = []
    filled = _filled_rows(rows, blank_lines)
    head = list(islice(filled, _HEAD_ROWS))
    if not head:
        raise InputError(f"{path}: is empty.")
    header_index = find_header([cells for _, cells in head], names)
    header, notes = None, ()
    width = median_high(len(cells) for _, cells in head)
    if header_index is not None:
        header = [cell.strip() for cell in head[header_index][1]]
        # In text, a cell past the last heading has spilled from its column. In a sheet it is a remark.
        while not spreadsheet and not header[-1]:
            header.pop()
        width = len(header)
        if header_index:
            notes = (f"skipped what stands above the header, from {quoted(''.join(head[0][1]).strip())}",)
        head = head[header_index + 1 :]
    columns, lines = collect_columns(path, chain(head, filled), width)
    line_word = "row" if spreadsheet else "line"
    # A pair of two empty texts looks the same, so the user is told.
    if gaps := [line for line in blank_lines if len(lines) and lines[0] - 1 <= line < lines[-1]]:
        notes += (f"skipped rows of empty cells: {len(gaps):,}, from {line_word} {gaps[0]}",)
    return Table(path, header, columns, lines, line_word, notes)


def _filled_rows(rows: Iterable[Row], blank_lines: list[int]) -> Iterator[Row]:
    for row in rows:
        cells = row[1]
        if cells and (cells[0].strip() or any(map(str.strip, cells))):
            yield row
        elif len(cells) > 1:
            blank_lines.append(row[0])


def collect_columns(path: Path, rows: Iterator[Row], width: int) -> tuple[list[pa.ChunkedArray], np.ndarray]:
    """The columns of `rows`, and each row's line."""
    batches: list[pa.Array] = []
    lines, size = array("q"), 0
    while batch := list(islice(rows, _BATCH_ROWS)):
        lines.extend([line for line, _ in batch])
        cells = [row if len(row) == width else _fitted(path, line, row, width) for line, row in batch]
        batches.append(pa.array(list(chain.from_iterable(cells)), pa.large_string()))
        size += batches[-1].nbytes
        check_size(path, rows=len(lines), size=size)
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    while batches:
        # Each group is freed once it is split, so the table is never held twice.
        group, batches = pa.concat_arrays(batches[:64]), batches[64:]
        for column, parts in enumerate(chunks):
            parts.append(group.take(np.arange(column, len(group), width)))
    return [pa.chunked_array(parts, pa.large_string()) for parts in chunks], np.asarray(lines)


def cell_text(value: Any) -> str:
    """A typed cell as a person would type it: 7 and not 7.0, and nothing for a missing value."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


def _fitted(path: Path, line: int, cells: list[str], width: int) -> list[Any]:
    if any(map(str.strip, cells[width:])):
        raise InputError(
            f"{path}, line {line}: has {len(cells)} cells, but the table has {width} columns. "
            "A text that holds the separator needs double quotes around it."
        )
    return cells[:width] + [None] * (width - len(cells))
