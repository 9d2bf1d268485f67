"""Dealing groups of rows into folds, and each fold into slices."""

from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..steps.row_tables import read_column, write_whole
from ..steps.step import Call

# Slices are the inner folds. A training row's label features hide its own slice, and boosting stops on one.
SLICES_PER_FOLD = 3
_GOLDEN_RATIO = (5**0.5 - 1) / 2


def deal(groups: np.ndarray, labels: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Each row's slice, whose fold is `slice % folds`. Groups stay whole; sizes and labels are balanced."""
    _, group_of_row, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    shares = np.bincount(group_of_row, labels) / sizes
    order = np.lexsort((np.random.default_rng(seed).random(len(sizes)), shares, -sizes))
    loads = np.zeros((SLICES_PER_FOLD, folds))
    slice_of_group = np.empty(len(sizes), np.int16)

    # At most a thousand groups can be this large, so placing them one by one is quick.
    large = int(np.sum(sizes >= len(groups) / 1000))
    for group in order[:large]:
        fold = loads.sum(axis=0).argmin()
        part = loads[:, fold].argmin()
        loads[part, fold] += sizes[group]
        slice_of_group[group] = part * folds + fold

    if large < len(sizes):
        room = np.cumsum(np.maximum(len(groups) / loads.size - loads.ravel(), 0))
        # This sequence covers the room evenly in any stretch, so each size and label is spread evenly.
        spread = np.arange(len(sizes) - large) * _GOLDEN_RATIO % 1
        slice_of_group[order[large:]] = np.searchsorted(room, spread * room[-1], side="right")
    return slice_of_group[group_of_row]


def by_unit(call: Call, folds: int) -> dict[str, Any]:
    """The usual step: rows of one unit, such as a question's candidates, share a fold."""
    units = read_column(call.inputs["units"])
    if (count := len(np.unique(units))) < folds:
        raise InputError(f"The training rows fall into only {count} groups, too few for {folds} folds.")
    slices = deal(units, read_column(call.inputs["labels"]), folds, call.seed)
    return write_folds(call.output, slices, folds, "folds that keep related rows together")


def write_folds(path: Path, slices: np.ndarray, folds: int, kind: str) -> dict[str, Any]:
    """Returns the step's facts."""
    write_whole(path, {"fold": slices % folds, "slice": slices}, len(slices))
    return {"fold_count": folds, "explanation": f"{folds} {kind}"}
