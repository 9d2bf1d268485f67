"""A run's dense features as one DataFrame."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from ..steps.row_tables import RowTable, read_column


def feature_table(families: Mapping[str, Path], folds: Path) -> pd.DataFrame:
    """The training rows and then the test rows, indexed by `train` or `test` and the row's number in its table."""
    fold_of_row = read_column(folds, "fold")
    tables = {family: RowTable(path) for family, path in families.items()}
    columns = {
        f"{family}_{name}": values
        for family, table in tables.items()
        for name, values in _out_of_fold(table, fold_of_row).items()
    }
    counts = [len(fold_of_row), max((table.test_rows for table in tables.values()), default=0)]
    levels = np.repeat(["train", "test"], counts), np.concatenate(list(map(np.arange, counts)))
    return pd.DataFrame(columns, index=pd.MultiIndex.from_arrays(levels, names=["table", "row"]))


def _out_of_fold(table: RowTable, fold_of_row: np.ndarray) -> dict[str, np.ndarray]:
    """Each training row as the model that predicts its fold sees it, so with no label of that fold."""
    names = [column.name for column in table.schema if pa.types.is_floating(column.type)]
    if not names:
        return {}
    whole = pa.concat_tables([table.train(), table.test()])
    columns = {name: whole[name].to_numpy().copy() for name in names}
    for fold in range(1, table.versions):
        rows = np.flatnonzero(fold_of_row == fold)
        version = table.train(fold).take(rows)
        for name in names:
            columns[name][rows] = version[name].to_numpy()
    return columns
