"""One way in for every table that a user brings."""

from collections.abc import Collection
from functools import reduce
from pathlib import Path

import pyarrow.compute as pc

from . import formats
from .delimited import read_delimited
from .json_objects import read_json
from .limits import CELL_TOO_LONG, MAX_CELL_CHARACTERS
from .opening import opened
from .parquet import read_parquet
from .table import Table, first_true
from .workbook import read_workbook


def read_table(path: Path, names: Collection[str] = ()) -> Table:
    """Read a file of any supported format. `names` are headings to recognise its header by."""
    with opened(path) as (stream, suffix):
        if suffix in formats.WORKBOOKS:
            table = read_workbook(path, stream, suffix, names)
        elif suffix in formats.PARQUET:
            table = read_parquet(path, stream)
        elif suffix in formats.JSON:
            table = read_json(path, stream)
        else:
            table = read_delimited(path, names)
    if not len(table):
        raise table.error("has a header but no rows.")
    for cells in table.columns:
        if (row := first_true(pc.greater(pc.utf8_length(cells), MAX_CELL_CHARACTERS))) is not None:
            raise table.error(f"{CELL_TOO_LONG}.", row)
    _check_one_header(table)
    return table


def _check_one_header(table: Table) -> None:
    """Files that were joined end to end bring their headers along."""
    if table.header and len(table.header) > 1:
        repeats = reduce(pc.and_, map(pc.equal, table.columns, table.header))
        if (row := first_true(repeats)) is not None:
            raise table.error("repeats the header. Delete it there.", row)
