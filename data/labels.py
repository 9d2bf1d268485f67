"""The spellings of a binary label, and the column that holds it."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .table import Table, first_true, quoted

LABEL_NAMES = (
    *("is_duplicate", "duplicate", "is_dup", "dup", "label", "labels", "gold_label", "target", "y"),
    *("class", "quality", "match", "is_match", "same", "is_same", "paraphrase", "is_paraphrase"),
)
_TRUE = r"1([.,]0+)?(e\+00)?|true|t|yes|y|duplicate"
_FALSE = r"0([.,]0+)?(e\+00)?|false|f|no|n|no[nt][ _-]?duplicate"


def is_label(cell: str) -> bool:
    return bool(re.fullmatch(f"{_TRUE}|{_FALSE}", cell.strip(), re.IGNORECASE))


def means_duplicate(cell: str) -> bool:
    return bool(re.fullmatch(_TRUE, cell.strip(), re.IGNORECASE))


def label_candidates(table: Table) -> list[int]:
    """The columns that could be the label: by name, or failing that by content."""
    # A few bad cells do not disqualify a column, so that the error can name their line.
    return (
        table.named(LABEL_NAMES[0])
        or table.named(*LABEL_NAMES)
        or [
            column
            for column in table.used_columns()
            if sum(map(is_label, cells := table.sample(column))) > 0.9 * len(cells)
        ]
    )


def read_labels(table: Table, column: int) -> np.ndarray:
    cells = pc.utf8_trim_whitespace(table.cells(column))
    true = _matches(cells, _TRUE)
    if (row := first_true(pc.invert(pc.or_(true, _matches(cells, _FALSE))))) is not None:
        cell = cells[row].as_py()
        raise table.error(
            f"the label in column {table.name(column)} is {quoted(cell) if cell else 'empty'}. "
            "Labels must be binary: 0 or 1, true or false, yes or no.",
            row,
        )
    return true.to_numpy().astype(np.int8)


def _matches(cells: pa.ChunkedArray, pattern: str) -> pa.ChunkedArray:
    spellings = [cell for cell in cells.unique().to_pylist() if re.fullmatch(pattern, cell, re.IGNORECASE)]
    return pc.is_in(cells, pa.array(spellings, pa.large_string()))
