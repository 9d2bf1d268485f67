"""Excel and OpenDocument workbooks."""

import io
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from ..errors import InputError
from .grid import Row, cell_text, table_of_rows
from .leading_zeros import show_leading_zeros
from .table import Table, Unreadable

# A sheet this short, beside a longer one, holds notes and not the data.
_NOTE_ROWS = 20


def read_workbook(path: Path, stream: IO[bytes], suffix: str, names: Collection[str]) -> Table:
    content = stream.read()
    # Calamine cannot list the merged cells of an OpenDocument sheet.
    has_merges = suffix != ".ods"
    try:
        sheet = _data_sheet(path, CalamineWorkbook.from_filelike(io.BytesIO(content)), has_merges)
    except CalamineError as error:
        raise InputError(f"{path}: cannot be read as a workbook: {error}.") from error
    values: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    if suffix in (".xlsx", ".xlsm"):
        show_leading_zeros(content, sheet.name, values)
    # A cell that is merged down over several rows belongs to each of them.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges if has_merges else []:
        for row in values[top + 1 : bottom + 1]:
            row[column : column + 1] = values[top][column : column + 1]
    error_lines: dict[int, list[int]] = defaultdict(list)
    table = table_of_rows(path, _rows(values, error_lines), names, spreadsheet=True)
    return replace(table, unreadable=_unreadable(table, error_lines))


def _data_sheet(path: Path, book: CalamineWorkbook, has_merges: bool) -> CalamineSheet:
    """Hidden sheets hold lookups and old copies, so they count only where no other sheet has anything."""
    for is_visible in (True, False):
        names = [one.name for one in book.sheets_metadata if (one.visible == SheetVisibleEnum.Visible) == is_visible]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=has_merges) for name in names]
        filled = [sheet for sheet in sheets if sheet.height]
        tables = [sheet for sheet in filled if sheet.height > _NOTE_ROWS] or filled
        if len(tables) > 1:
            raise InputError(
                f"{path}: has data on several sheets: {', '.join(sheet.name for sheet in tables)}. "
                "Save the one to read as a file of its own."
            )
        if tables:
            return tables[0]
    raise InputError(f"{path}: is empty.")


def _rows(values: list[list[Any]], error_lines: dict[int, list[int]]) -> Iterator[Row]:
    """Notes the rows of each column's error cells in `error_lines`."""
    for line, row in enumerate(values, start=1):
        for column, value in enumerate(row):
            if isinstance(value, CellError):
                error_lines[column].append(line)
                row[column] = value.value
            elif not isinstance(value, str):
                row[column] = cell_text(value)
        yield line, row


def _unreadable(table: Table, error_lines: dict[int, list[int]]) -> dict[int, Unreadable]:
    found = {}
    for column, lines in error_lines.items():
        if len(rows := np.flatnonzero(np.isin(table.lines, lines))):
            error = table.columns[column][rows[0]].as_py()
            found[column] = Unreadable(rows, f"holds the spreadsheet's error {error}. Mend the cell, or empty it.")
    return found
