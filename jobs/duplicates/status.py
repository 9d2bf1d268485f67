"""What a work folder holds of its last run, judged against today's inputs, configuration and code."""

from dataclasses import dataclass
from pathlib import Path

from ...configs.loading import load_config
from ...errors import InputError
from ...steps.step import Step, with_ancestors
from ...steps.work import Work
from .base import cached_base
from .plan import Plan, pretrained_folders
from .prior import chosen_prior
from .request import Request
from .results import ModelScore


@dataclass(frozen=True)
class StepStatus:
    name: str
    state: str
    """`cached`, `stale` or `missing`."""
    seconds: float | None = None
    score: ModelScore | None = None


def last_plan(work: Work) -> Plan:
    request = Request.last_in(work)
    try:
        config, sources = load_config(request.config).leaving_out(request.left_out), request.sources()
    except InputError as error:
        raise InputError(
            f"{error} The last run in {work.folder} read that file. Put it back, or run again with its new place; "
            "what is cached will be found."
        ) from None
    base = cached_base(work.cache, sources, request.columns, config)
    return Plan(config, base, pretrained_folders(config), cv_only=work.cache if request.cv_only else None)


def _steps_of(plan: Plan, work: Work) -> list[Step]:
    prior, _ = chosen_prior(Request.last_in(work).test_prior, plan.base)
    return with_ancestors(plan.targets(prior))


def status(work: str | Path = "work") -> list[StepStatus]:
    """Show what is cached, and each model's score."""
    place = Work(Path(work))
    plan, cache = last_plan(place), place.cache
    states = {step: cache.state(step) for step in _steps_of(plan, place)}
    models = {model.step: model for model in plan.models + plan.text_only}
    folds = {step for model in models.values() for step in model.folds}
    found = []
    for step, state in states.items():
        if step in folds:
            continue
        score = ModelScore.of(models[step], cache) if state == "cached" and step in models else None
        seconds = score.seconds if score else cache.seconds(step) if state == "cached" else None
        found.append(StepStatus(step.name, state, seconds, score))
    return sorted(found, key=lambda entry: entry.name.partition("/")[0])


def prune(work: str | Path = "work") -> int:
    """Delete the cached steps and the saved DataFrames that the last run does not use, and return the bytes freed."""
    place = Work(Path(work))
    used, files = [], ()
    if place.last_run() or not place.answers.exists():
        used, files = _steps_of(last_plan(place), place), Request.last_in(place).sources().files
    with place.held():
        freed = place.cache.prune(used)
        for frame in set(place.frames.glob("*/*.parquet")) - set(files):
            freed += frame.stat().st_size
            frame.unlink()
        return freed
