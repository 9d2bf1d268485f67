"""Writing a submission."""

import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

PROBABILITY_COLUMN = "is_duplicate"
_NEEDS_QUOTES = r'[",\r\n]'


def write_submission(
    path: str | Path, id_column: str, ids: pa.Array | pa.ChunkedArray, probabilities: np.ndarray
) -> None:
    """Write each id exactly as it is, and each probability in the shortest form that reads back equal."""
    heading = '"{}"'.format(id_column.replace('"', '""')) if re.search(_NEEDS_QUOTES, id_column) else id_column
    # Arrow quotes either every text or none.
    needs_quotes = pc.any(pc.match_substring_regex(ids, _NEEDS_QUOTES)).as_py()
    options = arrow_csv.WriteOptions(include_header=False, quoting_style="needed" if needs_quotes else "none")
    # pa.array would import pandas, which takes longer than writing most submissions.
    values = np.ascontiguousarray(probabilities)
    column = pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(values)])
    with Path(path).open("wb") as file:
        file.write(f"{heading},{PROBABILITY_COLUMN}\n".encode())
        arrow_csv.write_csv(pa.Table.from_arrays([ids, column], names=["id", "probability"]), file, options)
