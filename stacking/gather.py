"""Joining a model's folds into its out-of-fold and test predictions, and scoring them."""

from typing import Any

import numpy as np

from ..steps.step import Job
from ..steps.tables import Table, read_column, write_whole
from .metrics import logit, measure, row_losses, sigmoid


def gather(job: Job) -> dict[str, Any]:
    fold_of_row, labels = read_column(job.inputs["folds"], "fold"), read_column(job.inputs["labels"])
    parts = [Table(path) for path in job.inputs_under("fold").values()]
    train, test = np.empty(len(labels)), np.zeros(parts[0].test_rows)
    for fold, part in enumerate(parts):
        train[fold_of_row % len(parts) == fold] = logit(part.train().column(0).to_numpy())
        # Averaged as logits, test rows stay as confident as the out-of-fold rows that the next layer learns on.
        test += logit(part.test().column(0).to_numpy()) / len(parts)
    probabilities = sigmoid(np.concatenate([train, test])).astype(np.float32)
    write_whole(job.output, {"probability": probabilities}, len(labels))

    out_of_fold = probabilities[: len(labels)]
    losses = row_losses(labels, out_of_fold)
    by_fold = [float(losses[fold_of_row == fold].mean()) for fold in np.unique(fold_of_row)]
    return {f"cv_{name}": value for name, value in measure(labels, out_of_fold).items()} | {"fold_log_losses": by_fold}
