"""What a work folder holds of a task's last run, judged against today's inputs, configuration and code."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..data.sources import existing_file
from ..errors import InputError
from ..steps.progress import Progress
from ..steps.shelf import Shelf
from ..steps.step import with_ancestors
from ..steps.work import Work
from .plan import Plan
from .pretrained import pretrained_folders
from .request import Request
from .results import ModelScore
from .task import Task
from .training_data import cached_data


@dataclass(frozen=True)
class StepStatus:
    name: str
    state: str
    """`cached`, `stale` or `missing`; or `stored`, for a model whose run is not on record."""
    seconds: float | None = None
    score: ModelScore | None = None


def is_trained(task: Task, work: Work) -> bool:
    return work.last_run(task.prefix) is not None or Shelf.exists(work.folder / task.shelf)


def last_plan(task: Task, work: Work) -> Plan:
    request = Request.last_in(task, work)
    try:
        config = task.load_config(request.config).leaving_out(request.left_out)
        data = cached_data(task, request, config, work.cache)
        for file in request.files.values():
            existing_file(file)
    except InputError as error:
        raise InputError(
            f"{error} The last run in {work.folder} read that file. Put it back, or run again with its new place; "
            "what is cached will be found."
        ) from None
    return task.plan(task, request, config, data, pretrained_folders(config, data, work.cache, Progress()), work.cache)


def status(task: Task, work: Work) -> list[StepStatus]:
    """Each feature family and model of the last run, after the steps that it reads."""
    if work.last_run(task.prefix) is None and is_trained(task, work):
        return [StepStatus(task.shelf, "stored")]
    plan, cache = last_plan(task, work), work.cache
    models = {model.step: model for model in plan.models + plan.stored}
    folds = {step for model in models.values() for step in model.folds}
    found = []
    for step in with_ancestors(plan.targets()):
        state = cache.state(step)
        if step in folds:
            continue
        if state != "cached":
            found.append(StepStatus(step.name, state))
        elif step in models:
            score = ModelScore.of(replace(models[step], step=plan.scored_step(models[step])), cache)
            found.append(StepStatus(step.name, state, score.seconds, score))
        else:
            found.append(StepStatus(step.name, state, cache.seconds(step)))
    kinds = {entry.name: entry.name.removeprefix(task.prefix).partition("/")[0] for entry in found}
    return sorted(found, key=lambda entry: (kinds[entry.name] not in ("data", "features"), kinds[entry.name]))


def prune(tasks: Sequence[Task], work: Work, spared: Sequence[str]) -> int:
    """Delete the cached steps and saved DataFrames that none of the tasks' last runs uses. Gives the bytes freed."""
    with work.held():
        plans = [last_plan(task, work) for task in tasks if work.last_run(task.prefix) is not None]
        freed = work.cache.prune(with_ancestors(step for plan in plans for step in plan.targets()), spared)
        used = {file for plan in plans for file in plan.request.sources().files}
        for frame in set(work.frames.glob("*/*.parquet")) - used:
            freed += frame.stat().st_size
            frame.unlink()
        return freed
