"""The step that reads and checks the user's files. Each part is its own file, so it is keyed on its own."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ...data.dataset import read_dataset
from ...data.limits import LONGEST_TEXT
from ...data.sources import Sources
from ...steps.row_tables import write_whole
from ...steps.step import Call


def read(call: Call, names: list[str], columns: str | None, numbers: list[str], units: str | None) -> dict[str, Any]:
    """`names` only enters the key: a file's ending says how it is read."""
    tests = tuple(call.inputs_under("test").values())
    dataset = read_dataset(Sources(call.inputs["train"], tests, call.inputs.get("ids")), columns, numbers, units)
    pairs, rows = dataset.pairs, len(dataset.labels)
    blank = pc.equal(pairs.texts, "")
    for ending, column in (
        ("texts.parquet", {"text": pairs.texts}),
        ("blank.parquet", {"blank": blank}),
        ("labels.parquet", {"label": dataset.labels}),
        ("ids.parquet", {dataset.id_column: dataset.test_ids}),
        ("train_ids.parquet", {"id": dataset.train_ids}),
        ("units.parquet", {units: dataset.units} if units else {}),
    ):
        pq.write_table(pa.table(column), call.outputs[ending], compression="lz4", use_dictionary=False)
    write_whole(call.outputs["pairs.parquet"], {"first": pairs.first, "second": pairs.second}, rows)
    own = {name: values.astype(np.float32) for name, values in dataset.numbers.items()}
    write_whole(call.outputs["numbers.parquet"], own, rows)
    return {
        "text_headings": dataset.text_headings,
        "distinct_texts": len(pairs.texts),
        "text_bytes": float(np.minimum(pc.binary_length(pairs.texts).to_numpy(), LONGEST_TEXT).mean()),
        "understood": dataset.understood,
        "test_columns": dataset.test_columns,
        "train_rows": rows,
        "test_rows": len(dataset.test_ids),
    }
