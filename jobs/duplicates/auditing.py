"""The flip, shuffle and holdout checks, on a subsample of the last run's data and with its configuration."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ...configs.learners import Network
from ...configs.loading import load_config
from ...errors import InputError
from ...features.catalog import FAMILIES
from ...features.core.graph import Graph
from ...features.core.triangles import all_triangles
from ...stacking.audit import Verdict, flipped_fold, flipped_rows, held_out, shuffled
from ...steps.cache import Cache
from ...steps.files import PARTIAL
from ...steps.progress import Progress
from ...steps.row_tables import read_column
from ...steps.runner import Runner
from ...steps.work import Work
from .base import checked_base
from .plan import Plan, pretrained_folders
from .request import Request, check_plugins_named
from .subsample import Subsample, subsample

_ROWS, _ROWS_WITH_NETWORKS, _FEWEST_ROWS = 40_000, 8_000, 200


def audit(
    work: str | Path = "work",
    *,
    rows: int | None = None,
    config: str | Path | None = None,
    progress: Progress | None = None,
) -> list[Verdict]:
    """Check the last run's data and configuration for leaks.

    Args:
        rows (N): the subsample's size (default: 40,000; less with networks)
        config (PRESET|FILE): default: the last run's, unless that has plug-ins
    """
    place, progress = Work(Path(work)), progress or Progress()
    request = Request.last_in(place)
    request = replace(request, config=config, left_out=None) if config else request
    settings = load_config(request.config).leaving_out(request.left_out)
    check_plugins_named(settings, config is not None)
    if rows is None:
        rows = _ROWS_WITH_NETWORKS if any(isinstance(model, Network) for model in settings.models) else _ROWS
    with place.runner(progress) as runner, TemporaryDirectory(PARTIAL, ".", place.cache.folder) as scratch:
        whole = checked_base(runner, request.sources(), request.columns, settings)
        if min(rows, whole.train_rows) < _FEWEST_ROWS:
            raise InputError(f"An audit needs at least {_FEWEST_ROWS} training rows to tell a leak from noise.")
        path = place.cache.path
        graph, texts = (
            Graph.read(path(whole.pairs), path(whole.blank)),
            pq.read_table(path(whole.texts)).column(0),
        )
        part = subsample(graph, texts, read_column(path(whole.labels)), rows, whole.connected, Path(scratch))
        progress.say(f"Auditing {request.config} on {len(part.labels):,} of {whole.train_rows:,} training rows")

        runner = Runner(Cache(Path(scratch)), runner.pool, progress)
        settings = settings.without_own_data()
        plan = Plan(settings, checked_base(runner, part.sources, None, settings), pretrained_folders(settings))
        checks = _Checks(plan, runner, part)
        holdout = list(checks.holdout())
        return [checks.flip_fold(), *checks.flip_rows(), *checks.shuffle(), *holdout]


class _Checks:
    def __init__(self, plan: Plan, runner: Runner, part: Subsample) -> None:
        self._plan, self._runner, self._part = plan, runner, part
        self._path = runner.cache.path
        self._labels = part.labels[: plan.base.train_rows]

    def holdout(self) -> Iterator[Verdict]:
        self._runner.progress.say("Holdout: fitting the stack without a quarter of the rows")
        for layer, files in self._layers(self._plan):
            yield held_out(layer, self._part.labels, self._part.groups, files)

    def shuffle(self) -> Iterator[Verdict]:
        self._runner.progress.say("Shuffle: fitting the stack on shuffled labels")
        labels = np.random.default_rng(0).permutation(self._labels)
        for layer, files in self._layers(self._plan.with_labels(self._saved("shuffled", labels))):
            yield shuffled(layer, labels, files)

    def flip_fold(self) -> Verdict:
        self._runner.progress.say("Flip: refitting layer 1 and the label features with labels flipped")
        in_fold = read_column(self._path(self._plan.base.folds), "fold") == 0
        plans = self._plan, self._plan.with_labels(self._saved("flipped", self._labels ^ in_fold))
        sides = [{model.name: model.folds[0] for model in plan.layer(1)} for plan in plans]
        self._runner.run([step for side in sides for step in side.values()])
        return flipped_fold(*({name: self._path(step.output()) for name, step in side.items()} for side in sides))

    def flip_rows(self) -> Iterator[Verdict]:
        rows = np.arange(len(self._labels))
        flips = {row: self._saved(f"row{row}", self._labels ^ (rows == row)) for row in self._exposed_rows()}
        for name, step in self._plan.families.steps.items():
            if name in FAMILIES and FAMILIES[name].reads == "labels":
                # Layer 1's predictions stay as they are: they may depend on a training row's label.
                after = {row: replace(step, inputs={**step.inputs, "labels": file}) for row, file in flips.items()}
                self._runner.run(after.values())
                files = {row: self._path(flipped.output()) for row, flipped in after.items()}
                yield flipped_rows(name, self._path(step.output()), files)

    def _exposed_rows(self) -> set[int]:
        """For each label, the rows that a leak could most easily reach: by triangles, neighbours and repeats."""
        graph = Graph.read(self._path(self._plan.base.pairs), self._path(self._plan.base.blank))
        train = graph.pair_of_row[: graph.train_rows]
        ties = (
            all_triangles(graph).known,
            graph.degrees[graph.first],
            np.bincount(train, minlength=len(graph)),
        )
        return {int(np.where(self._labels == label, tie[train], -1).argmax()) for tie in ties for label in (0, 1)}

    def _layers(self, plan: Plan) -> list[tuple[int, dict[str, Path]]]:
        self._runner.run(model.step for model in plan.models)
        return [
            (layer, {model.name: self._path(model.step.output()) for model in plan.layer(layer)})
            for layer in range(1, 5)
        ]

    def _saved(self, name: str, labels: np.ndarray) -> Path:
        path = self._runner.cache.folder / f"{name}.parquet"
        pq.write_table(pa.table({"label": labels}), path)
        return path
