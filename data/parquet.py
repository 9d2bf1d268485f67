"""Parquet files."""

import io
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ..errors import InputError
from .limits import check_size
from .table import Table


def read_parquet(path: Path, stream: IO[bytes]) -> Table:
    try:
        file = pq.ParquetFile(stream if stream.seekable() else io.BytesIO(stream.read()))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_size(path, rows=file.metadata.num_rows, size=sum(group.total_byte_size for group in groups))
        content = file.read()
        # Lists and records have no form as text, and cannot be a text, a label or an id.
        flat = [index for index, field in enumerate(content.schema) if not pa.types.is_nested(field.type)]
        columns = [_as_text(content.column(index)) for index in flat]
    except pa.ArrowException as error:
        raise InputError(f"{path}: cannot be read as parquet: {error}") from error
    header = [content.column_names[index].strip() for index in flat]
    return Table(path, header, columns, np.arange(1, content.num_rows + 1), "row")


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_floating(column.type):
        column = pc.if_else(pc.is_nan(column), None, column)
    return column.cast(pa.large_string()).fill_null("")
