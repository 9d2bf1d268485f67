"""The predictions of the best of several models. No fold has a say in which model it gets."""

import numpy as np
from safetensors.numpy import save

from ..steps.row_tables import RowTable, read_column
from ..steps.step import Call
from .metrics import row_losses


def choose_best(call: Call, folds: int) -> dict[str, list[str]]:
    """Writes each fold's choice, then the test rows', and the chosen models' predictions.

    Those of the test rows are kept fold by fold, and then averaged: each fold's were made without its labels.
    """
    fold_of_row, labels = read_column(call.inputs["folds"], "fold"), read_column(call.inputs["labels"])
    whole = {name: read_column(path) for name, path in call.inputs_under("predictions").items()}
    totals = [np.bincount(fold_of_row, row_losses(labels, found[: len(labels)]), folds + 1) for found in whole.values()]
    chosen = [list(whole)[np.delete(totals, fold, axis=1).sum(axis=1).argmin()] for fold in range(folds + 1)]
    names, choices = np.unique(chosen, return_inverse=True)

    def test_by_fold(name: str) -> list[np.ndarray]:
        parts = [RowTable(path).test().column(0).to_numpy() for path in call.inputs_under(f"folds_of_{name}").values()]
        return [parts[fold % len(parts)] for fold in range(folds)] + [whole[name][len(labels) :]]

    train, test = np.array([whole[name][: len(labels)] for name in names]), np.array(list(map(test_by_fold, names)))
    call.output.write_bytes(save({"choices": choices, "train": train, "test": test}))
    return {"chosen": chosen}
