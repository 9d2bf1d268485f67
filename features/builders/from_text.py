"""The step of a family that reads no labels: `fit` on all the rows, then `apply` to one chunk after another."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from safetensors.numpy import save

from ...steps.code import load
from ...steps.row_tables import Columns, write_table
from ...steps.step import Call
from ...steps.threads import each
from ..core.columns import as_stored
from ..row_source import RowSource


def build(call: Call, module: str, source: str, views: list[str], settings: dict[str, Any]) -> None:
    family = load(module)
    rows: RowSource = load(source)(call.inputs, views, call.inputs_under("file"), call.seed)
    state = family.fit(rows.corpus(), **settings) if hasattr(family, "fit") else {}
    call.outputs["safetensors"].write_bytes(save(state))
    train, test = np.split(np.arange(len(rows.rows)), [rows.train_rows])
    chunks = rows.in_chunks(train) + rows.in_chunks(test)

    def parts() -> Iterator[Columns]:
        computed = each(lambda chunk: as_stored(family.apply(state, rows.take(chunk))), chunks, call.threads)
        for done, columns in enumerate(computed, start=1):
            yield columns
            call.progress(done / len(chunks))

    write_table(call.output, parts(), rows.train_rows)
