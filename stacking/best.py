"""The predictions of the best of several models. No fold has a say in which model it gets."""

import numpy as np

from ..steps.step import Job
from ..steps.tables import Table, read_column, write_whole
from .metrics import row_losses


def choose_best(job: Job, folds: int) -> dict[str, list[str]]:
    """Writes a column for each fold and one for the test rows, each covering all rows."""
    fold_of_row, labels = read_column(job.inputs["folds"], "fold"), read_column(job.inputs["labels"])
    candidates = job.inputs_under("predictions")
    totals = np.array(
        [
            np.bincount(fold_of_row, row_losses(labels, Table(path).train().column(0).to_numpy()), folds + 1)
            for path in candidates.values()
        ]
    )
    chosen = [list(candidates)[np.delete(totals, fold, axis=1).sum(axis=1).argmin()] for fold in range(folds + 1)]
    predictions = {name: read_column(candidates[name]) for name in set(chosen)}
    write_whole(job.output, {str(fold): predictions[name] for fold, name in enumerate(chosen)}, len(labels))
    return {"chosen": chosen}
