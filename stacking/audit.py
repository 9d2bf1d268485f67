"""Verdicts on leaks, from predictions that were made with labels flipped, shuffled or hidden."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from ..steps.row_tables import RowTable
from .metrics import row_losses

# Dozens of models are each tested, so chance alone often reaches two standard errors.
_STANDARD_ERRORS = 3.5

Files = Mapping[str, Path]


@dataclass(frozen=True)
class Verdict:
    check: str
    subject: str
    leak: bool
    detail: str


def flipped_fold(before: Files, after: Files) -> Verdict:
    """Each file holds a layer 1 model's predictions for the fold whose labels were flipped."""
    changed = [name for name in before if not RowTable(before[name]).train().equals(RowTable(after[name]).train())]
    outcome = f"changed its predictions by {', '.join(changed)}" if changed else "left its predictions identical"
    return Verdict("flip", "layer 1", bool(changed), f"flipping a fold's labels {outcome}")


def flipped_rows(family: str, before: Path, after: Mapping[int, Path]) -> Verdict:
    """`after` holds the family as it is with each of these rows' labels flipped."""

    def own_values(path: Path, row: int) -> np.ndarray:
        table = RowTable(path)
        versions = [table.train(fold, slice(row, row + 1)) for fold in range(table.versions)]
        return np.array([[column.to_numpy() for column in version.columns] for version in versions])

    changed = sum(
        not np.array_equal(own_values(before, row), own_values(path, row), equal_nan=True)
        for row, path in after.items()
    )
    outcome = f"changed its own columns for {changed} of" if changed else "left its own columns identical for"
    return Verdict("flip", family, changed > 0, f"flipping a row's label {outcome} {len(after)} rows")


def shuffled(layer: int, labels: np.ndarray, predictions: Files) -> Verdict:
    base = row_losses(labels, np.full(len(labels), labels.mean()))
    losses = {name: row_losses(labels, _column(RowTable(path).train())) for name, path in predictions.items()}
    rows = np.arange(len(labels))
    gains = {name: (base - loss).mean() / _standard_error(base - loss, rows) for name, loss in losses.items()}
    name = max(gains, key=gains.__getitem__)
    detail = f"{name} scores {losses[name].mean():.4f} on shuffled labels; the base rate scores {base.mean():.4f}"
    return Verdict("shuffle", f"layer {layer}", bool(gains[name] > _STANDARD_ERRORS), detail)


def held_out(layer: int, labels: np.ndarray, groups: np.ndarray, predictions: Files) -> Verdict:
    """`labels` and `groups` cover the training rows, then the hidden rows, which are the first test rows."""
    found = []
    for name, path in predictions.items():
        table = RowTable(path)
        losses = row_losses(labels, np.r_[_column(table.train()), _column(table.test())][: len(labels)])
        (cv, hidden), parts = np.split(losses, [table.train_rows]), np.split(groups, [table.train_rows])
        noise = np.hypot(_standard_error(cv, parts[0]), _standard_error(hidden, parts[1]))
        detail = f"{name} scores {cv.mean():.4f} in cross-validation and {hidden.mean():.4f} on hidden rows"
        found.append(((hidden.mean() - cv.mean()) / noise, f"{detail} (standard error {noise:.4f})"))
    optimism, detail = max(found)
    return Verdict("holdout", f"layer {layer}", bool(optimism > _STANDARD_ERRORS), detail)


def _column(table: pa.Table) -> np.ndarray:
    return table.column(0).to_numpy()


def _standard_error(values: np.ndarray, groups: np.ndarray) -> float:
    """Of the mean, where rows of one group may err together."""
    return float(np.linalg.norm(np.bincount(groups, values - values.mean())) / len(values)) + 1e-9
