"""Joining a model's folds into its out-of-fold and test predictions, and scoring them."""

from typing import Any

import numpy as np

from ..steps.code import load
from ..steps.row_tables import read_column
from ..steps.step import Call
from .objectives import Objective
from .predictions import mean_of_folds, read_predictions, write_predictions


def gather(call: Call, objective: str) -> dict[str, Any]:
    fold_of_row = read_column(call.inputs["folds"], "fold")
    held_out, tests = zip(*map(read_predictions, call.inputs_under("fold").values()), strict=True)
    train = np.empty((len(fold_of_row), tests[0].shape[1]), np.float32)
    for fold, predictions in enumerate(held_out):
        train[fold_of_row % len(held_out) == fold] = mean_of_folds([predictions])
    return write_scored(call, objective, train, mean_of_folds(tests))


def write_scored(call: Call, objective: str, train: np.ndarray, test: np.ndarray) -> dict[str, Any]:
    """Write a model's predictions, and give its scores."""
    write_predictions(call.output, train, test)
    judge: Objective = load(objective)
    labels, fold_of_row = read_column(call.inputs["labels"]), read_column(call.inputs["folds"], "fold")
    groups = read_column(call.inputs["groups"])[: len(train)] if "groups" in call.inputs else None
    losses = judge.row_losses(labels, train, groups)
    by_fold = [float(losses[fold_of_row == fold].mean()) for fold in np.unique(fold_of_row)]
    scores = {f"cv_{name}": value for name, value in judge.scores(labels, train, groups).items()}
    return scores | {"fold_log_losses" if "cv_log_loss" in scores else "fold_losses": by_fold}
