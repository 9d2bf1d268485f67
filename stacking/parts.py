"""Writing the parts that every task's reading step gives."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ..steps.row_tables import Columns, write_whole
from ..steps.step import Call

_SAMPLE_TEXTS = 4000


def write_part(call: Call, name: str, columns: Columns) -> None:
    """A part that has no row for each training and test row, such as the distinct texts."""
    pq.write_table(pa.table(dict(columns)), call.outputs[f"{name}.parquet"], compression="lz4", use_dictionary=False)


def write_rows(call: Call, train_rows: int, **parts: Columns) -> None:
    """Parts with a row for each training row, and then perhaps for each test row."""
    for name, columns in parts.items():
        write_whole(call.outputs[f"{name}.parquet"], columns, train_rows)


def describe_texts(call: Call, texts: pa.Array, longest: int) -> dict[str, Any]:
    """Writes the sample from which a run tells their language, and gives the facts from which it projects its time."""
    sample = texts.take(np.random.default_rng(0).permutation(len(texts))[:_SAMPLE_TEXTS])
    write_part(call, "sample", {"text": pc.utf8_slice_codeunits(sample, 0, longest)})
    lengths = np.minimum(pc.binary_length(texts).to_numpy(), longest)
    return {"distinct_texts": len(texts), "text_bytes": float(lengths.mean())}
