"""A submission's probabilities, lined up with a solution's labels."""

from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from .ids import find_id, read_ids
from .labels import LABEL_NAMES, label_candidates, read_labels
from .numbers import read_probabilities
from .pair_columns import USUAL_NAMES
from .reader import read_table
from .submission import PROBABILITY_COLUMN
from .table import Table, first_true, quoted

_PROBABILITY_NAMES = ("probability", "prob", "prediction", "pred", "score")


def read_scored(submission: str | Path, solution: str | Path) -> tuple[np.ndarray, np.ndarray]:
    """The labels and the probabilities of the solution's rows, in its order."""
    submitted = read_table(Path(submission), USUAL_NAMES + _PROBABILITY_NAMES)
    probability_column = _probability_column(submitted)
    id_column = find_id(submitted, [probability_column])
    if id_column is None:
        raise submitted.error(f"has no id column. {submitted.listing()}")
    submitted_ids = read_ids(submitted, id_column)
    probabilities = read_probabilities(submitted, probability_column)

    truth = read_table(Path(solution), [*USUAL_NAMES, *(submitted.header or [])])
    label_columns = label_candidates(truth)
    if len(label_columns) != 1:
        raise truth.error(f"needs one label column, such as {PROBABILITY_COLUMN}. {truth.listing()}")
    labels = read_labels(truth, label_columns[0])
    truth_id_column = find_id(truth, label_columns, preferred=submitted.name(id_column))
    # Counting rows is safe only if the solution is the whole test file, with its labels.
    if truth_id_column is None and len(truth) != len(submitted):
        raise truth.error(f"has no id column, and {len(truth):,} rows against the submission's {len(submitted):,}.")
    ids = read_ids(truth, truth_id_column)
    rows = pc.index_in(ids, submitted_ids)
    if (row := first_true(rows.is_null())) is not None:
        raise submitted.error(
            f"lacks {rows.null_count:,} of the {len(ids):,} ids in {truth.path.name}. "
            f"The first is {quoted(ids[row].as_py())}, from {truth.place(row)} there; "
            f"the ids here begin with {quoted(submitted_ids[0].as_py())}."
        )
    return labels, probabilities[rows.to_numpy()]


def _probability_column(table: Table) -> int:
    used = table.used_columns()
    found = (
        table.named(PROBABILITY_COLUMN)
        or table.named(*_PROBABILITY_NAMES)
        or table.named(*LABEL_NAMES)
        or (used[1:] if len(used) == 2 else [])
    )
    if len(found) != 1:
        raise table.error(f"needs one column of probabilities, named {PROBABILITY_COLUMN}. {table.listing()}")
    return found[0]
