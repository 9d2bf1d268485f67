"""Verdicts on leaks, from predictions that were made with labels flipped, shuffled or hidden."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..steps.row_tables import RowTable
from .objectives import Objective
from .predictions import read_predictions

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


@dataclass(frozen=True)
class Judge:
    """Its arrays cover the training rows and then the hidden rows, which are the first test rows."""

    objective: Objective
    units: np.ndarray
    groups: np.ndarray | None

    def shuffled(self, layer: int, labels: np.ndarray, files: Files) -> Verdict:
        predictions = {name: read_predictions(path)[0] for name, path in files.items()}
        width = next(iter(predictions.values())).shape[1]
        base = self._losses(labels, self.objective.base_rate(labels, width))
        losses = {name: self._losses(labels, found) for name, found in predictions.items()}
        # Shuffled labels are independent, but the rows of a list share one loss.
        units = np.arange(len(labels)) if self.groups is None else self.groups[: len(labels)]
        gains = {name: (base - loss).mean() / _standard_error(base - loss, units) for name, loss in losses.items()}
        name = max(gains, key=gains.__getitem__)
        detail = f"{name} loses {losses[name].mean():.4f} on shuffled labels; the base rate loses {base.mean():.4f}"
        return Verdict("shuffle", f"layer {layer}", bool(gains[name] > _STANDARD_ERRORS), detail)

    def held_out(self, layer: int, labels: np.ndarray, files: Files) -> Verdict:
        found = []
        for name, path in files.items():
            train, test = read_predictions(path)
            cv, hidden = np.split(self._losses(labels, np.r_[train, test][: len(labels)]), [len(train)])
            cv_units, hidden_units = np.split(self.units, [len(train)])
            noise = np.hypot(_standard_error(cv, cv_units), _standard_error(hidden, hidden_units))
            detail = f"{name} loses {cv.mean():.4f} in cross-validation and {hidden.mean():.4f} on hidden rows"
            found.append(((hidden.mean() - cv.mean()) / noise, f"{detail} (standard error {noise:.4f})"))
        optimism, detail = max(found)
        return Verdict("holdout", f"layer {layer}", bool(optimism > _STANDARD_ERRORS), detail)

    def _losses(self, labels: np.ndarray, predictions: np.ndarray) -> np.ndarray:
        return self.objective.row_losses(
            labels, predictions, None if self.groups is None else self.groups[: len(labels)]
        )


def _standard_error(values: np.ndarray, groups: np.ndarray) -> float:
    """Of the mean, where rows of one group may err together."""
    return float(np.linalg.norm(np.bincount(groups, values - values.mean())) / len(values)) + 1e-9
