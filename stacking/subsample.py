"""A smaller copy of the training data for the audit, with a quarter of its rows set aside as test rows."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from ..steps.row_tables import read_column, write_whole
from ..steps.runner import Runner
from .folds import deal
from .plan import Plan
from .training_data import fold_step

QUARTERS = 4
_ROW_PARTS = ("rows", "labels", "units", "groups", "segments")


@dataclass(frozen=True)
class Subsample:
    plan: Plan
    labels: np.ndarray
    """Of the training rows, then of the rows set aside."""
    units: np.ndarray
    """Likewise: the units that were kept whole in setting rows aside."""
    exposed_rows: set[int]
    """The training rows whose own label a leak could most easily reach."""


def whole_units(units: np.ndarray, most: int) -> np.ndarray:
    """The rows of some random units, in order."""
    place = np.random.default_rng(0).permutation(units.max() + 1)
    return np.sort(np.argsort(place[units], kind="stable")[:most])


def set_aside(units: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return deal(units, labels, QUARTERS, seed=0) % QUARTERS == 0


def by_unit(whole: Plan, most: int, runner: Runner) -> Subsample:
    """`runner` has an empty cache, in which the copy is kept."""
    paths: dict[str, Path] = {
        name: whole.cache.path(part) for name, part in whole.data.parts.items() if name != "folds"
    }
    units, labels = read_column(paths["units"]), read_column(paths["labels"])
    rows = whole_units(units, most)
    aside = set_aside(units[rows], labels[rows])
    train, rows = rows[~aside], np.r_[rows[~aside], rows[aside]]
    for name in paths.keys() & _ROW_PARTS:
        # The labels of the rows set aside are in no file that a step reads.
        table = pq.read_table(paths[name]).take(train if name in ("labels", "units") else rows)
        paths[name] = runner.cache.folder / f"{name}.parquet"
        write_whole(paths[name], dict(zip(table.column_names, table.columns, strict=True)), len(train))

    folds = fold_step(whole.task, whole.config, paths)
    runner.run([folds])
    parts = {**paths, "folds": folds.output()}
    data = replace(whole.data, parts=parts, train_rows=len(train), test_rows=int(aside.sum()))
    plan = replace(whole, request=replace(whole.request, cv_only=False), data=data, cache=runner.cache)
    return Subsample(plan, labels[rows], units[rows], {int(labels[train].argmin()), int(labels[train].argmax())})
