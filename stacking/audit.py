"""The flip, shuffle and holdout checks, on a subsample of the last run's data and with its configuration."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ..configs.learners import Network
from ..errors import InputError
from ..steps.cache import Cache
from ..steps.code import load
from ..steps.files import PARTIAL
from ..steps.progress import Progress
from ..steps.row_tables import read_column, write_whole
from ..steps.runner import Runner
from ..steps.work import Work
from .objectives import Objective
from .plan import Plan
from .pretrained import pretrained_folders
from .request import Request, check_plugins_named
from .subsample import Subsample
from .task import Task
from .training_data import checked_data
from .verdicts import Judge, Verdict, flipped_fold, flipped_rows

_ROWS, _ROWS_WITH_NETWORKS, _FEWEST_ROWS = 40_000, 8_000, 200


class _WithoutSteps(Progress):
    """The audit's steps are fitted on false labels, so their scores would only mislead."""

    def __init__(self, progress: Progress) -> None:
        self.say, self.advance = progress.say, progress.advance


def audit(
    task: Task,
    work: Work,
    rows: int | None = None,
    config: str | Path | Mapping[str, Any] | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> list[Verdict]:
    """`config` stands in for the last run's, and is needed where that runs the user's own code."""
    request = Request.of(task, work, from_last=True, config=config)
    settings = task.load_config(request.config).leaving_out(request.left_out)
    check_plugins_named(settings, config is not None)
    if rows is None:
        rows = _ROWS_WITH_NETWORKS if any(isinstance(model, Network) for model in settings.models) else _ROWS
    progress = _WithoutSteps(progress or Progress())
    with (
        work.runner(progress, workers=workers) as runner,
        TemporaryDirectory(PARTIAL, ".", work.cache.folder) as scratch,
    ):
        data = checked_data(task, request, settings, runner)
        if min(rows, data.train_rows) < _FEWEST_ROWS:
            raise InputError(f"An audit needs at least {_FEWEST_ROWS} training rows to tell a leak from noise.")
        pretrained = pretrained_folders(settings, data, work.cache, progress)
        whole = task.plan(task, request, settings, data, pretrained, work.cache)
        runner = Runner(Cache(Path(scratch)), runner.pool, progress)
        part: Subsample = load(task.subsample)(whole, rows, runner)
        progress.say(f"Auditing {request.config_name} on {len(part.labels):,} of {data.train_rows:,} training rows")
        checks = _Checks(part, runner)
        holdout = list(checks.holdout())
        return [checks.flip_fold(), *checks.flip_rows(), *checks.shuffle(), *holdout]


class _Checks:
    def __init__(self, part: Subsample, runner: Runner) -> None:
        self._plan, self._runner, self._part = part.plan, runner, part
        self._path = runner.cache.path
        self._labels = part.labels[: part.plan.data.train_rows]
        self._objective: Objective = load(part.plan.task.objective)
        lists = part.plan.data.parts.get("groups")
        self._judge = Judge(self._objective, part.units, read_column(self._path(lists)) if lists else None)

    def holdout(self) -> Iterator[Verdict]:
        self._runner.progress.say("Holdout: fitting the stack without a quarter of the rows")
        for layer, files in self._layers(self._plan).items():
            yield self._judge.held_out(layer, self._part.labels, files)

    def shuffle(self) -> Iterator[Verdict]:
        self._runner.progress.say("Shuffle: fitting the stack on shuffled labels")
        labels = np.random.default_rng(0).permutation(self._labels)
        for layer, files in self._layers(self._plan.with_labels(self._saved("shuffled", labels))).items():
            yield self._judge.shuffled(layer, labels, files)

    def flip_fold(self) -> Verdict:
        self._runner.progress.say("Flip: refitting layer 1 and the label features with labels flipped")
        in_fold = read_column(self._path(self._plan.data.parts["folds"]), "fold") == 0
        plans = self._plan, self._plan.with_labels(self._flipped("fold", in_fold))
        sides = [{model.name: model.folds[0] for model in plan.layer(1)} for plan in plans]
        self._runner.run([step for side in sides for step in side.values()])
        return flipped_fold(*({name: self._path(step.output()) for name, step in side.items()} for side in sides))

    def flip_rows(self) -> Iterator[Verdict]:
        rows = np.arange(len(self._labels))
        flips = {row: self._flipped(f"row{row}", rows == row) for row in self._part.exposed_rows}
        for name, step in self._plan.families.steps.items():
            if "labels" in step.inputs:
                # Layer 1's predictions stay as they are: they may depend on a training row's label.
                after = {row: replace(step, inputs={**step.inputs, "labels": file}) for row, file in flips.items()}
                self._runner.run(after.values())
                files = {row: self._path(flipped.output()) for row, flipped in after.items()}
                yield flipped_rows(name, self._path(step.output()), files)

    def _layers(self, plan: Plan) -> dict[int, dict[str, Path]]:
        self._runner.run(model.step for model in plan.models)
        layers = dict.fromkeys(model.layer for model in plan.models)
        return {layer: {model.name: self._path(model.step.output()) for model in plan.layer(layer)} for layer in layers}

    def _flipped(self, name: str, rows: np.ndarray) -> Path:
        return self._saved(name, np.where(rows, self._objective.flipped(self._labels), self._labels))

    def _saved(self, name: str, labels: np.ndarray) -> Path:
        path = self._runner.cache.folder / f"labels-{name}.parquet"
        write_whole(path, {"label": labels}, len(labels))
        return path
