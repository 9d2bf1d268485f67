"""Parquet files."""

import io
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ..errors import InputError
from .limits import check_size
from .table import Table
from .typed import with_columns


def read_parquet(path: Path, stream: IO[bytes]) -> Table:
    try:
        file = pq.ParquetFile(stream if stream.seekable() else io.BytesIO(stream.read()))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_size(path, rows=file.metadata.num_rows, size=sum(group.total_byte_size for group in groups))
        content = file.read()
    except pa.ArrowException as error:
        raise InputError(f"{path}: cannot be read as parquet: {error}") from error
    header = [name.strip() for name in content.column_names]
    return with_columns(Table(path, [], [], np.arange(1, content.num_rows + 1), "row"), header, content.columns)
