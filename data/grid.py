"""From numbered rows of cells, as text files and spreadsheets have them, to a Table."""

import math
from array import array
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from statistics import median_high
from typing import Any

import numpy as np
import pyarrow as pa

from ..errors import InputError
from .header import find_header, lone_heading
from .limits import check_size
from .table import Table, plain_names, quoted
from .typed import blanks, stacked

Row = tuple[int, list[Any]]
"""A line's number and its cells."""

_HEAD_ROWS = 200
# Small batches keep Python's strings in the processor's cache, and away from the garbage collector.
_BATCH_ROWS = 512


def table_of_rows(path: Path, rows: Iterable[Row], names: Collection[str], *, spreadsheet: bool) -> Table:
    blank_rows: list[tuple[int, int]] = []
    filled = _filled_rows(rows, blank_rows)
    head = list(islice(filled, _HEAD_ROWS))
    if not head:
        raise InputError(f"{path}: is empty.")
    header_index = _header_index(head, names)
    header, header_line, notes = None, 0, ()
    width = headed_width = median_high(len(cells) for _, cells in head)
    if header_index is not None:
        header_line, header = head[header_index][0], [cell.strip() for cell in head[header_index][1]]
        headed_width = max(column for column, heading in enumerate(header) if heading) + 1
        if header_index:
            notes = (f"skipped what stands above the header, from {quoted(''.join(head[0][1]).strip())}",)
        head = head[header_index + 1 :]
        # Empty headings at the end have columns of their own only if the rows have cells for them too.
        if not spreadsheet and sum(len(cells) == len(header) for _, cells in head) <= len(head) / 2:
            header = header[:headed_width]
        width = len(header)
    columns, lines = _collect_columns(path, chain(head, filled), width, headed_width)
    table = Table(path, header, columns, lines, "row" if spreadsheet else "line", notes)
    if not len(table):
        return table
    if width == 1:
        # An empty line at either end is only a margin, unless it has a cell, as pandas' "" does.
        start = header_line or lines[0]
        blank_lines = [
            line
            for line, cell_count in blank_rows
            if start < line < lines[-1] or (cell_count and line > header_line and not spreadsheet)
        ]
        return _with_blank_texts(table, blank_lines)
    # A pair of two empty texts looks the same, so the user is told.
    if gaps := [line for line, cell_count in blank_rows if cell_count > 1 and lines[0] - 1 <= line < lines[-1]]:
        note = f"skipped rows of empty cells: {len(gaps):,}, from {table.line_word} {gaps[0]}"
        return replace(table, notes=(*notes, note))
    return table


def _header_index(head: list[Row], names: Collection[str]) -> int | None:
    if all(len(cells) == 1 for _, cells in head[1:]):
        texts = {line: cells[0] for line, cells in head}
        first = head[0][0]
        lines = [texts.get(line, "") for line in range(first, first + _HEAD_ROWS)]
        if (index := lone_heading(lines, plain_names(names))) is not None:
            return list(texts).index(first + index)
    return find_header([cells for _, cells in head], names)


def _filled_rows(rows: Iterable[Row], blank_rows: list[tuple[int, int]]) -> Iterator[Row]:
    """Notes each other row's line, and how many empty cells it has, in `blank_rows`."""
    for row in rows:
        cells = row[1]
        if cells and (cells[0].strip() or any(map(str.strip, cells))):
            yield row
        else:
            blank_rows.append((row[0], len(cells)))


def _with_blank_texts(table: Table, blank_lines: list[int]) -> Table:
    """In a table of one column, an empty row is a row whose text is blank."""
    lines = np.r_[table.lines, np.array(blank_lines, int)]
    order = np.argsort(lines)
    cells = stacked(table.columns[0], pa.chunked_array([blanks(len(blank_lines))]))
    return replace(table, columns=[cells.take(order)], lines=lines[order])


def _collect_columns(
    path: Path, rows: Iterator[Row], width: int, headed_width: int
) -> tuple[list[pa.ChunkedArray], np.ndarray]:
    """The columns of `rows`, and each row's line."""
    batches: list[pa.Array] = []
    lines, size = array("q"), 0
    while batch := list(islice(rows, _BATCH_ROWS)):
        lines.extend([line for line, _ in batch])
        cells = [row if len(row) == width else _fitted(path, line, row, width, headed_width) for line, row in batch]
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


def _fitted(path: Path, line: int, cells: list[str], width: int, headed_width: int) -> list[Any]:
    # Past the last heading, a cell is a note in a row as wide as the header. In any other row it has spilled over.
    if any(map(str.strip, cells[headed_width:])):
        raise InputError(
            f"{path}, line {line}: has {len(cells)} cells, but the table has {width} columns. "
            "A text that holds the separator needs double quotes around it."
        )
    return cells[:width] + [None] * (width - len(cells))
