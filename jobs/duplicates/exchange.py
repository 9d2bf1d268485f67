"""A model's out-of-fold and test predictions as a table, to hand to a teammate or to take from one."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv
import pyarrow.parquet as pq

from ...data.ids import ID_NAMES, filled_cells
from ...data.numbers import read_probabilities
from ...data.reader import read_table
from ...data.submission import PROBABILITY_COLUMN
from ...data.table import Table, first_true, quoted
from ...stacking.gather import write_scored
from ...steps.row_tables import read_column
from ...steps.step import Call

_HEADINGS = {"id": ID_NAMES, "fold": ("fold", "kfold"), "probability": ("probability", PROBABILITY_COLUMN)}
_TEST = "test"


def write_predictions(path: Path, train_ids: Path, test_ids: Path, folds: Path, predictions: Path) -> None:
    probabilities, fold_of_row = read_column(predictions), read_column(folds, "fold")
    ids = pa.concat_arrays([_ids(train_ids), _ids(test_ids)])[: len(probabilities)]
    names = np.r_[fold_of_row.astype(str), [_TEST] * (len(ids) - len(fold_of_row))]
    arrow_csv.write_csv(pa.Table.from_arrays([ids, names, probabilities], names=list(_HEADINGS)), path)


def adopt(call: Call, name: str, objective: str) -> dict[str, Any]:
    """`name` only enters the key: a file's ending says how it is read."""
    table = read_table(call.inputs["file"], [name for names in _HEADINGS.values() for name in names])
    found = [table.named(*names) for names in _HEADINGS.values()]
    if any(len(columns) != 1 for columns in found):
        raise table.error(f"needs the columns {', '.join(_HEADINGS)}, as `qastack export` writes. {table.listing()}")
    (id_column,), (fold_column,), (probability_column,) = found
    ids, probabilities = table.cells(id_column).combine_chunks(), read_probabilities(table, probability_column)
    folds = pc.utf8_lower(filled_cells(table, fold_column, "fold"))
    is_test = pc.equal(folds, _TEST).to_numpy(False)
    train = _matched(table, ids, np.flatnonzero(~is_test), _ids(call.inputs["train_ids"]), "training")
    wanted = _ids(call.inputs["ids"])
    test = _matched(table, ids, np.flatnonzero(is_test & bool(len(wanted))), wanted, "test")

    ours, theirs = read_column(call.inputs["folds"], "fold"), folds.dictionary_encode().indices.to_numpy()[train]
    for one, other in ((ours, theirs), (theirs, ours)):
        _, firsts, fold_of_row = np.unique(one, return_index=True, return_inverse=True)
        if (row := first_true(pa.array(other != other[firsts[fold_of_row]]))) is not None:
            raise table.error(
                "its folds are not this run's, so stacking on it would leak. Both sides need the same fold column "
                "(own.folds), or the folds that `qastack export` writes.",
                train[row],
            )
    return write_scored(call, objective, probabilities[train, None], probabilities[test, None])


def _ids(path: Path) -> pa.Array:
    return pq.read_table(path).column(0).combine_chunks()


def _matched(table: Table, ids: pa.Array, rows: np.ndarray, wanted: pa.Array, kind: str) -> np.ndarray:
    """For each wanted id, its row among these."""
    places = pc.index_in(wanted, ids.take(rows))
    if (lacking := first_true(places.is_null())) is not None:
        raise table.error(
            f"lacks {places.null_count:,} of this run's {len(wanted):,} {kind} ids, "
            f"such as {quoted(wanted[lacking].as_py())}."
        )
    if len(extra := np.setdiff1d(rows, rows[places.to_numpy()])):
        raise table.error(f"the id {quoted(ids[extra[0]].as_py())} is repeated, or is no {kind} id here.", extra[0])
    return rows[places.to_numpy()]
