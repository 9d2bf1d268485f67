"""Joining a model's folds into its out-of-fold and test predictions, and scoring them."""

from typing import Any

import numpy as np

from ..steps.code import load
from ..steps.row_tables import RowTable, read_column, write_whole
from ..steps.step import Call
from .metrics import mean_of_folds


def gather(call: Call, metric: str) -> dict[str, Any]:
    fold_of_row = read_column(call.inputs["folds"], "fold")
    parts = [RowTable(path) for path in call.inputs_under("fold").values()]
    train = np.empty(len(fold_of_row), np.float32)
    for fold, part in enumerate(parts):
        train[fold_of_row % len(parts) == fold] = mean_of_folds([part.train().column(0).to_numpy()])
    return written(call, metric, train, mean_of_folds([part.test().column(0).to_numpy() for part in parts]))


def written(call: Call, metric: str, train: np.ndarray, test: np.ndarray) -> dict[str, Any]:
    """Write a model's predictions, and give its scores."""
    write_whole(call.output, {"probability": np.concatenate([train, test], dtype=np.float32)}, len(train))
    groups = {"groups": read_column(call.inputs["groups"])[: len(train)]} if "groups" in call.inputs else {}
    return load(metric)(read_column(call.inputs["labels"]), train, read_column(call.inputs["folds"], "fold"), **groups)
