"""A user's DataFrame as a file, so that it passes the same checks as any other input."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ..errors import InputError
from .grid import cell_text
from .ids import ID_NAMES
from .sources import existing_file
from .table import plain_name, plain_names

if TYPE_CHECKING:
    import pandas as pd


@contextmanager
def as_file(table: "str | Path | pd.DataFrame", role: str) -> Iterator[Path]:
    """A file that lasts as long as the block."""
    if isinstance(table, str | Path):
        yield existing_file(table)
        return
    with TemporaryDirectory() as scratch:
        write_frame(table, Path(scratch, f"{role}.parquet"))
        yield Path(scratch, f"{role}.parquet")


def write_frame(frame: "pd.DataFrame", path: str | Path) -> None:
    """Write every column as text, except lists, objects and bytes. Equal content gives equal bytes."""
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"A table is a DataFrame or a file's path, not a {type(frame).__name__}.")
    names = [str(name) for name in frame.columns]
    columns = [frame.iloc[:, position] for position in range(len(names))]
    # An index is left out unless it is the id, as after set_index("test_id"). Last, it shifts no position.
    index_name = plain_name(str(frame.index.name))
    if index_name in plain_names(ID_NAMES) and index_name not in plain_names(names):
        names.append(str(frame.index.name))
        columns.append(frame.index.to_series())
    texts = [_as_stored(name, column) for name, column in zip(names, columns, strict=True)]
    pq.write_table(pa.Table.from_arrays(texts, names=names), path)


def _as_stored(name: str, column: "pd.Series") -> pa.Array:
    values = [
        None if missing else value for value, missing in zip(column.tolist(), column.isna().tolist(), strict=True)
    ]
    first = next((value for value in values if value is not None), None)
    try:
        if isinstance(first, list | tuple | dict | np.ndarray) and (nested := _nested(values)) is not None:
            return nested
        texts = [value if isinstance(value, str | bytes) else cell_text(value) for value in values]
        with suppress(pa.ArrowInvalid):
            return pa.array(texts, pa.large_string())
        return pa.array(texts, pa.large_binary())
    except UnicodeError as error:
        raise InputError(f"Column {name} of the DataFrame holds text that is not valid UTF-8.") from error


def _nested(values: Sequence[object]) -> pa.Array | None:
    """None if the values have no common type that parquet can hold."""
    try:
        cells = pa.array(values)
        pq.write_table(pa.table({"trial": cells[:0]}), pa.BufferOutputStream())
    except (pa.ArrowException, OverflowError, TypeError):
        return None
    return cells
