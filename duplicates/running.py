"""A whole run, from the user's files to the submission."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..configs.loading import load_config
from ..errors import InputError
from ..steps.cache import Cache
from ..steps.files import replacing, write_json
from ..steps.progress import Progress
from ..steps.step import Step, with_ancestors
from ..steps.work import Work
from .base import checked_base
from .briefing import brief
from .destination import check_destination, check_holds_no_data
from .plan import Plan, pretrained_folders
from .prior import chosen_prior, parse_prior
from .request import Request, as_flag, as_path
from .results import ModelScore, Result

if TYPE_CHECKING:
    from pandas import DataFrame


def run(
    train: "str | Path | DataFrame | None" = None,
    test: "str | Path | DataFrame | None" = None,
    *,
    data: str | Path | None = None,
    sample: bool = False,
    config: str | Path | None = None,
    work: str | Path = "work",
    out: str | Path | None = None,
    layer: int | None = None,
    columns: str | Sequence[str | int] | None = None,
    test_prior: str | float | Sequence[float] | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Result:
    """Fit all four layers and write the submission. The arguments are those of `qastack run`.

    Raises InputError for a file or setting that cannot be used, and RunError if the work fails.
    """
    if layer not in (None, 1, 2, 3, 4):
        raise InputError(f"The layers are the numbers 1 to 4, not {layer!r}.")
    if not isinstance(config, str | Path | None):
        raise InputError(f"config is a preset's name or a TOML file's path, not a {type(config).__name__}.")
    place, progress = Work(Path(work)), progress or Progress()
    given = {"sample": sample, "data": data, "config": config, "out": out}
    given |= {"columns": as_flag(columns), "test_prior": as_flag(test_prior)}
    parse_prior(given["test_prior"])
    given |= {"train": as_path(train, "train", place), "test": as_path(test, "test", place)}
    request = Request.complete(given, Request.last_in(place) if layer and (layer > 1 or place.last_run()) else None)
    sources, settings = request.sources(), load_config(request.config)
    destination = request.out or Path("submissions", f"{place.folder.name}-{Path(request.config).stem}.csv").absolute()
    if sources.tests:
        check_destination(destination, (".csv", ".txt"), sources.files, place)
        check_holds_no_data(destination)
    elif out or test_prior is not None:
        raise InputError(f"{'--out' if out else '--test-prior'} needs a test file to predict. Name one with --test.")

    with place.runner(progress, scheduler) as runner:
        cache = place.cache
        base = checked_base(runner, sources, request.columns, settings)
        prior, shifting = chosen_prior(request.test_prior, base)
        for line in filter(None, [*base.understood, shifting]):
            progress.say(line)
        plan = Plan(settings, base, pretrained_folders(settings)).projected(runner)
        redo = {step for model in plan.layer(layer or 0) for step in (*model.folds, model.step)}
        if layer:
            _require_finished([model.step for model in plan.models if model.layer < layer], layer, cache)
        targets = plan.targets(prior)
        brief(plan, targets, runner, redo)
        replace(request, out=destination if sources.tests else None).save_in(place)
        runner.run(targets, redo)

        models = [ModelScore.of(model, cache) for model in plan.models]
        submission = cache.path(targets[-1].output()) if sources.tests else None
        if submission:
            with replacing(destination.resolve()) as temporary:
                shutil.copyfile(submission, temporary)
            if drift := cache.facts(targets[-1])["drift"]:
                progress.say(drift)
        scores = {"final": models[-1].figures(), "models": [model.figures() for model in models]}
        write_json(place.scores, scores)
        kept = settings.model_dump(serialize_as_any=True) | {"test_prior": prior}
        record = place.history.keep(kept, scores, cache.content(base.labels) + cache.content(base.folds), submission)
    return Result(
        models[-1].cv_log_loss, destination if sources.tests else None, place.folder, record, models, runner.computed
    )


def _require_finished(steps: list[Step], layer: int, cache: Cache) -> None:
    for step in with_ancestors(steps):
        if (state := cache.state(step)) != "cached":
            raise InputError(
                f"--layer {layer} needs the layers below it, but {step.name} is {state}. Run without --layer first."
            )
