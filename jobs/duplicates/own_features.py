"""The step of a user's feature function."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from ...errors import InputError
from ...steps.plugins import load_plugin
from ...steps.row_tables import RowTable, read_column, write_whole
from ...steps.step import Call


def build(call: Call, function: str) -> None:
    texts = pq.read_table(call.inputs["texts"]).column(0)
    sides = [texts.take(read_column(call.inputs["rows"], side)).to_pandas() for side in ("first", "second")]
    given: Any = load_plugin(function, call.inputs_under("code"))(*sides)
    try:
        frame = pd.DataFrame(given).astype(np.float32)
    except (ValueError, TypeError):
        frame = pd.DataFrame()
    if len(frame) != len(sides[0]) or frame.columns.empty:
        raise InputError(
            f"{function} is given two Series of {len(sides[0]):,} texts, and must return a number for each pair: "
            f"as an array, or as a DataFrame or a dict of several. It returned a {type(given).__name__} that is not."
        )
    values = np.where(np.isinf(frame), np.nan, frame)
    names = list(map(str, frame.columns)) if len(frame.columns) > 1 or frame.columns[0] != 0 else ["value"]
    if len(set(names)) < len(names):
        names = [f"{name}_{place}" for place, name in enumerate(names)]
    columns = dict(zip(names, values.T, strict=True))
    write_whole(call.output, columns, RowTable(call.inputs["rows"]).train_rows)
