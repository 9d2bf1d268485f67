"""A whole run of a task, from the user's files to the stored model."""

import time
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..steps.files import write_json
from ..steps.progress import Progress
from ..steps.runner import Runner
from ..steps.step import Step, with_ancestors
from ..steps.work import Work
from .briefing import brief
from .config import Config
from .manifest import store, what_is_replaced
from .plan import Plan
from .pretrained import pretrained_folders
from .request import Request
from .results import ModelScore, Outcome
from .task import Task
from .time_limit import TimedRun, parse_time_limit
from .training_data import checked_data


def run(
    task: Task,
    request: Request,
    work: Work,
    *,
    layer: int | None = None,
    time_limit: str | float | None = None,
    scheduler: str | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Outcome:
    """`layer` is refitted even if it is cached."""
    started, progress = time.monotonic(), progress or Progress()
    limit = None if time_limit is None else parse_time_limit(time_limit)
    if sum(choice is not None for choice in (layer, limit, request.only)) > 1:
        raise InputError("--layer, --only and --time-limit each choose what is fitted, so give only one of them.")
    offered = task.load_config(request.config)
    request.sources()

    with work.runner(progress, scheduler, workers, task.shelf) as runner:
        config = offered if limit else offered.leaving_out(request.left_out)
        # Downloads may take half of a time limit, so that there is time left to go on without them.
        plan = planned(task, request, config, runner, started + limit / 2 if limit else None)
        redo = _layer_to_redo(plan, layer) if layer else ()
        replacement = what_is_replaced(plan, work)
        if replacement and not request.is_experiment:
            progress.say(replacement)
        if limit:
            plan = TimedRun(plan, runner, started, limit).fit_lower_layers()
        if not limit:
            brief(plan, plan.targets(), runner, redo)
        # `--layer` takes these flags over, and must not turn an experiment on other data into the stored model.
        cv_only = request.cv_only or bool(request.only and replacement)
        left_out = sorted(set(offered.parts) - set(plan.config.parts))
        replace(request, cv_only=cv_only, left_out=left_out).save_in(task, work)
        runner.run(plan.targets(), redo)
        if not request.is_experiment:
            store(plan, work)
        models = [ModelScore.of(model, work.cache) for model in plan.asked_models]
        record = None if request.only else _recorded(plan, models, work, progress)
        return Outcome(work.folder, record, models, [step.name for step in runner.computed], plan)


def fit_stored_stack(task: Task, request: Request, work: Work, workers: int | None) -> None:
    """Fit and store only the models that score new rows."""
    config = task.load_config(request.config).leaving_out()
    with work.runner(Progress(), workers=workers) as runner:
        plan = planned(task, request, config, runner)
        runner.run([model.step for model in plan.stored] + plan.closing_steps())
        store(plan, work)


def planned(task: Task, request: Request, config: Config, runner: Runner, downloads_end: float | None = None) -> Plan:
    """Read and check all input, and say what was understood."""
    data = checked_data(task, request, config, runner)
    pretrained = pretrained_folders(config, data, runner.cache, runner.progress, downloads_end)
    plan = task.plan(task, request, config, data, pretrained, runner.cache)
    for line in plan.notices():
        runner.progress.say(line)
    # A teammate's file is input too, and a fault in it should not wait for hours of fitting.
    runner.run(model.step for model in plan.models if not model.folds)
    return plan.projected(runner)


def _layer_to_redo(plan: Plan, layer: int) -> Collection[Step]:
    for step in with_ancestors(model.step for model in plan.models if model.layer < layer):
        if (state := plan.cache.state(step)) != "cached":
            raise InputError(
                f"--layer {layer} needs the layers below it, but {step.name} is {state}. Run without --layer first."
            )
    return {step for model in plan.layer(layer) for step in (*model.folds, model.step)}


def _recorded(plan: Plan, models: list[ModelScore], work: Work, progress: Progress) -> Path:
    """Write the scores, and keep the run in the task's history."""
    scores = {"final": models[-1].figures(), "models": [model.figures() for model in models]}
    submission = plan.conclude(scores, progress)
    write_json(work.scores(plan.task.prefix), scores)
    config = plan.config.model_dump(mode="json", serialize_as_any=True) | {"test_prior": plan.request.test_prior}
    folds = "".join(work.cache.content(plan.data.parts[name]) for name in ("labels", "folds"))
    return work.history(plan.task.prefix).keep(config, scores, folds, submission)
