"""The step of a user's feature function."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from ...errors import InputError
from ...steps.plugins import load_plugin
from ...steps.row_tables import RowTable, read_column, write_whole
from ...steps.step import Call


def build(call: Call, function: str, name: str) -> None:
    texts = pq.read_table(call.inputs["texts"]).column(0)
    sides = [texts.take(read_column(call.inputs["rows"], side)).to_pandas() for side in ("first", "second")]
    given: Any = load_plugin(function, call.inputs_under("code"))(*sides)
    try:
        frame = pd.DataFrame(given).astype(np.float32)
    except (ValueError, TypeError):
        frame = pd.DataFrame()
    if len(frame) != len(sides[0]) or frame.columns.empty:
        raise InputError(
            f"The feature '{name}' is given two Series of {len(sides[0]):,} texts, and must return a number for each "
            "pair: as an array, or as a DataFrame or a dict of several. "
            f"It returned a {type(given).__name__} with {len(frame):,} rows of numbers."
        )
    # A sort or a groupby may have reordered the rows. Their index still says which pair each belongs to.
    if frame.index.is_unique and frame.index.isin(sides[0].index).all():
        frame = frame.sort_index()
    values = np.where(np.isinf(frame), np.nan, frame)
    names = list(map(str, frame.columns)) if len(frame.columns) > 1 or frame.columns[0] != 0 else ["value"]
    if len(set(names)) < len(names):
        names = [f"{heading}_{place}" for place, heading in enumerate(names)]
    columns = dict(zip(names, values.T, strict=True))
    write_whole(call.output, columns, RowTable(call.inputs["rows"]).train_rows)
