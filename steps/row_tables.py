"""Parquet tables with a row for each training row, then for each test row.

A table that depends on the fold holds one version of the training rows for each fold, then the test rows.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

CHUNK_ROWS = 65_536
BAG_COLUMNS = 1 << 22
"""A list column is a sparse bag: each row names some of this many columns."""

Columns = Mapping[str, np.ndarray | pa.Array]


def chunks(start: int, stop: int, size: int = CHUNK_ROWS) -> Iterator[slice]:
    return (slice(first, min(first + size, stop)) for first in range(start, stop, size))


def write_table(path: Path, parts: Iterable[Columns], train_rows: int, versions: int = 1) -> None:
    """Write consecutive parts. Reading is quickest when none straddles two versions or the test rows."""
    tables = (pa.table(dict(part)) for part in parts)
    first = next(tables)
    schema = first.schema.with_metadata({"qastack": json.dumps([train_rows, versions])})
    with pq.ParquetWriter(path, schema, compression="lz4", use_dictionary=False, write_statistics=False) as file:
        for table in chain([first], tables):
            file.write_table(table, row_group_size=CHUNK_ROWS)


def write_whole(path: Path, columns: Columns, train_rows: int) -> None:
    spans = (slice(0, train_rows), slice(train_rows, None))
    write_table(path, ({name: values[span] for name, values in columns.items()} for span in spans), train_rows)


def read_column(path: Path, name: str | None = None) -> np.ndarray:
    """The whole of one column, by default the first."""
    with pq.ParquetFile(path) as file:
        return file.read([name] if name else None, use_threads=False).column(0).to_numpy()


class RowTable:
    def __init__(self, path: Path) -> None:
        self._file = pq.ParquetFile(path, pre_buffer=False)
        self.schema: pa.Schema = self._file.schema_arrow
        self.train_rows, self.versions = json.loads(self.schema.metadata[b"qastack"])
        layout = self._file.metadata
        self.test_rows: int = layout.num_rows - self.train_rows * self.versions
        self._bounds = np.cumsum([0] + [layout.row_group(i).num_rows for i in range(layout.num_row_groups)])

    def train(self, fold: int = 0, rows: slice | None = None) -> pa.Table:
        """Training rows, as the model that predicts this fold may see them."""
        return self._read(self.train_rows * (fold if self.versions > 1 else 0), rows or slice(0, self.train_rows))

    def test(self, rows: slice | None = None) -> pa.Table:
        return self._read(self.train_rows * self.versions, rows or slice(0, self.test_rows))

    def _read(self, offset: int, rows: slice) -> pa.Table:
        start, stop = offset + rows.start, offset + rows.stop
        if start == stop:
            return self.schema.empty_table()
        first = int(np.searchsorted(self._bounds, start, side="right")) - 1
        last = int(np.searchsorted(self._bounds, stop))
        groups = self._file.read_row_groups(range(first, last), use_threads=False)
        return groups.slice(start - self._bounds[first], stop - start)
