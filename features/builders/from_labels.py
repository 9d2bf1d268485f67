"""The step of a family that is fitted on labels. It is only ever handed labels that its rows may see.

A training row sees neither the predicted fold's labels nor its own fold's. A test row sees all training labels.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
import pyarrow as pa
from safetensors.numpy import save

from ...steps.code import load
from ...steps.row_tables import Columns, read_column, write_table
from ...steps.step import Call
from ..core.columns import as_stored
from ..core.texts import State
from ..row_source import RowSource


def build(call: Call, module: str, source: str, views: list[str], settings: dict[str, Any], folds: int) -> None:
    family = load(module)
    rows: RowSource = load(source)(call.inputs, views, call.inputs_under("file"), call.seed)
    labels, fold_of_row = read_column(call.inputs["labels"]), read_column(call.inputs["folds"], "fold")
    train, test = np.split(np.arange(len(rows.rows)), [rows.train_rows])
    training_rows = rows.take(train)
    rows_of_fold = [train[fold_of_row == fold] for fold in range(folds)]
    chunks_of_fold = [list(map(rows.take, rows.in_chunks(own))) for own in rows_of_fold]

    def fitted(*hidden_folds: int) -> State:
        return family.fit(training_rows, _hiding(labels, np.isin(fold_of_row, hidden_folds)), **settings)

    # One fit serves two folds: each one's rows, while the other is predicted.
    tables: dict[tuple[int, int], list[pa.Table]] = {}
    for one, other in combinations_with_replacement(range(folds), 2):
        state = fitted(one, other)
        for predicted, own in {(one, other), (other, one)}:
            tables[predicted, own] = [pa.table(as_stored(family.apply(state, part))) for part in chunks_of_fold[own]]
        call.progress(len(tables) / folds**2)
    whole_state = fitted()
    call.outputs["safetensors"].write_bytes(save(whole_state))

    def parts() -> Iterator[Columns]:
        order = np.argsort(np.concatenate(rows_of_fold))
        for predicted in range(folds):
            version = pa.concat_tables(part for own in range(folds) for part in tables[predicted, own]).take(order)
            yield dict(zip(version.column_names, version.columns, strict=True))
        for chunk in rows.in_chunks(test):
            yield as_stored(family.apply(whole_state, rows.take(chunk)))

    write_table(call.output, parts(), len(train), folds)


def _hiding(labels: np.ndarray, hidden: np.ndarray) -> np.ndarray:
    return np.where(hidden, np.nan, labels)
