"""The column that identifies a table's rows."""

import re
from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .labels import is_label
from .table import Table, first_true, quoted

ID_NAMES = ("test_id", "id", "pair_id", "row_id", "idx", "index")
_ID_HEADING = re.compile(r"(.*[\W_]|q|g?u+)?(?i:id|key|ref|no|nr|number)[\W_]*\d?|.*[a-z](Id|ID)\d?")


def has_id_heading(table: Table, column: int) -> bool:
    return bool(_ID_HEADING.fullmatch(table.name(column))) or column in table.named(*ID_NAMES)


def find_id(table: Table, taken: Collection[int], preferred: str = "") -> int | None:
    """The id column among those not `taken`: by its usual name, or as the only sensible choice."""
    free = [column for column in table.used_columns() if column not in taken]
    for name in (preferred, *ID_NAMES):
        if named := [column for column in table.named(name) if column in free]:
            return named[0]
    # Two such headings identify the two texts, not the pair.
    candidates = [column for column in free if has_id_heading(table, column)]
    flat = [column for column in table.used_columns() if not table.is_nested(column)]
    free = [column for column in free if column in flat]
    if not candidates and len(free) == 1 and free[0] == flat[0]:
        # An empty heading marks the index that pandas or R wrote.
        candidates = free if not table.header or table.header[free[0]] else []
    if len(candidates) != 1:
        return None
    # A few repeats do not disqualify the column, so that they are reported. Two rows' labels can differ too.
    is_distinct = len(table.columns[candidates[0]].unique()) > 0.9 * len(table)
    is_unnamed_label = not table.header and all(map(is_label, table.sample(candidates[0])))
    return candidates[0] if is_distinct and not is_unnamed_label else None


def filled_cells(table: Table, column: int, kind: str = "value") -> pa.Array:
    """Without their outer spaces, and checked to be not empty."""
    cells = pc.utf8_trim_whitespace(table.cells(column).combine_chunks())
    if (row := first_true(pc.equal(cells, ""))) is not None:
        raise table.error(f"the {kind} in column {table.name(column)} is empty.", row)
    return cells


def read_ids(table: Table, column: int | None) -> pa.Array:
    """The ids as typed, checked to be distinct; the rows' numbers from 0 without a column."""
    if column is None:
        return pa.array(np.arange(len(table))).cast(pa.large_string())
    filled_cells(table, column, "id")
    ids = table.cells(column).combine_chunks()
    # Codes count up in order of first appearance, so the first one to fall behind is a repeat.
    codes = ids.dictionary_encode().indices.to_numpy()
    if (row := first_true(pa.array(codes != np.arange(len(codes))))) is not None:
        raise table.error(
            f"the id {quoted(ids[row].as_py())} is repeated from {table.place(codes[row])}. "
            f"Each row needs its own id in column {table.name(column)}.",
            row,
        )
    return ids
