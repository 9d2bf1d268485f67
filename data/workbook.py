"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from python_calamine import CalamineError, CalamineWorkbook

from ..errors import InputError
from .grid import cell_text, table_of_rows
from .table import Table

# A sheet this short, beside a longer one, holds notes and not the data.
_NOTE_ROWS = 20


def read_workbook(path: Path, stream: IO[bytes], suffix: str, names: Iterable[str]) -> Table:
    # Calamine cannot list the merged cells of an OpenDocument sheet.
    has_merges = suffix != ".ods"
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(stream.read()))
        sheets = [book.get_sheet_by_name(name, load_merged_cells=has_merges) for name in book.sheet_names]
    except CalamineError as error:
        raise InputError(f"{path}: cannot be read as a workbook: {error}.") from error
    filled = [sheet for sheet in sheets if sheet.height]
    tables = [sheet for sheet in filled if sheet.height > _NOTE_ROWS] or filled
    if len(tables) > 1:
        raise InputError(
            f"{path}: has data on several sheets: {', '.join(sheet.name for sheet in tables)}. "
            "Save the one to read as a file of its own."
        )
    values = tables[0].to_python(skip_empty_area=False) if tables else []
    # A cell that is merged down over several rows belongs to each of them.
    for (top, column), (bottom, _) in tables[0].merged_cell_ranges if tables and has_merges else []:
        for row in values[top + 1 : bottom + 1]:
            row[column : column + 1] = values[top][column : column + 1]
    rows = enumerate(([cell_text(value) for value in row] for row in values), start=1)
    return table_of_rows(path, rows, names, spreadsheet=True)
