"""The step that reads and checks the user's files. Each part is its own file, so it is keyed on its own."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ..data.dataset import read_dataset
from ..data.sources import Sources
from ..steps.step import Job
from ..steps.tables import write_whole


def read(job: Job, names: list[str], columns: str | None) -> dict[str, Any]:
    """`names` only enters the key: a file's ending says how it is read."""
    tests = tuple(job.inputs_under("test").values())
    dataset = read_dataset(Sources(job.inputs["train"], tests, job.inputs.get("ids")), columns)
    pairs, rows = dataset.pairs, len(dataset.labels)
    blank = pc.equal(pairs.texts, "")
    for ending, column in (
        ("texts.parquet", {"text": pairs.texts}),
        ("blank.parquet", {"blank": blank}),
        ("labels.parquet", {"label": dataset.labels}),
        ("ids.parquet", {dataset.id_column: dataset.test_ids}),
    ):
        pq.write_table(pa.table(column), job.outputs[ending], compression="lz4", use_dictionary=False)
    write_whole(job.outputs["pairs.parquet"], {"first": pairs.first, "second": pairs.second}, rows)
    return {
        "understood": dataset.understood,
        "test_columns": dataset.test_columns,
        "train_rows": rows,
        "test_rows": len(dataset.test_ids),
    }
