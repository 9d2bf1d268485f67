"""A whole run, from the user's files to the submission."""

import shutil
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...configs.loading import load_config
from ...data.flags import as_flag
from ...errors import InputError
from ...features.neural.readable import left_out
from ...steps.cache import Cache
from ...steps.destination import check_submission_destination
from ...steps.files import replacing, write_json
from ...steps.progress import Progress, listed
from ...steps.runner import Runner
from ...steps.step import Step, with_ancestors
from ...steps.work import Work
from .base import checked_base
from .briefing import brief
from .plan import Plan, pretrained_folders
from .prior import chosen_prior, parse_prior
from .request import Request, as_path, check_plugins_named
from .results import ModelScore, Result
from .storing import store_text_only
from .time_limit import TimedRun, parse_time_limit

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
    cv_only: bool = False,
    time_limit: str | float | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Result:
    """Fit four layers of models on labelled pairs, and write a submission.

    The training table has two text columns and a 0/1 label. The test table has the two texts.
    Every step is cached in the work folder. The same command again resumes a run, and after a
    change to a setting it redoes only what the change touches.

    presets:
      sample     everything that needs no download, small
      fast       the features and classical models most worth their time (minutes)
      standard   adds more features, three networks and a pretrained cross-encoder (about an hour)
      best       standard with more feature families and longer models (under two hours)
      uncut      best with the networks at full size, on all six folds (meant for a GPU)
      winner     450 models, as the competition's winners had (for a cluster)

    Args:
        train (FILE): labelled pairs: CSV, TSV, Excel, parquet or JSON Lines
        test (FILE): pairs to predict; without it the run cross-validates and stores its model
        data (DIR): a folder with train.csv and test.csv (default: data)
        sample: use the bundled sample
        config (PRESET|FILE): a preset, or a TOML file that extends one (default: standard, or sample with --sample)
        out (FILE): the submission (default: submissions/WORK-CONFIG.csv)
        layer (N): refit this layer from the cached ones below; flags left out come from the last run
        columns (TEXT1,TEXT2,LABEL): names, or positions from 1, where they are not obvious
        test_prior (P): the test file's share of duplicates, where it differs from the training file's: one number,
            three (one for each perimeter) or none. Kaggle's own test file gets 0.174
        cv_only: only cross-validate: write no submission and store no model
        time_limit (20m): fit the models most worth their time, and end within this time
        scheduler (URL): run the steps on this Dask cluster, as in tcp://host:8786

    Examples:
        qastack run --data data --config fast --out submissions/fast.csv
        qastack run --train tickets.xlsx --columns subject+body,earlier,same
        qastack run --work work --layer 3
    """
    if layer not in (None, 1, 2, 3, 4):
        raise InputError(f"The layers are the numbers 1 to 4, not {layer!r}.")
    if not isinstance(config, str | Path | None):
        raise InputError(f"config is a preset's name or a TOML file's path, not a {type(config).__name__}.")
    if layer and time_limit is not None:
        raise InputError("--layer refits every model of a layer, so it does not go with --time-limit.")
    started, place, progress = time.monotonic(), Work(Path(work)), progress or Progress()
    given = {"sample": sample, "data": data, "config": config, "out": out, "cv_only": cv_only}
    given |= {"columns": as_flag(columns), "test_prior": as_flag(test_prior)}
    parse_prior(given["test_prior"])
    limit = None if time_limit is None else parse_time_limit(time_limit)
    given |= {"train": as_path(train, "train", place), "test": as_path(test, "test", place)}
    request = Request.complete(given, Request.last_in(place) if layer and (layer > 1 or place.last_run()) else None)
    sources, offered = request.sources(), load_config(request.config)
    check_plugins_named(offered, config is not None or layer in (3, 4))
    destination = request.out or Path("submissions", f"{place.folder.name}-{Path(request.config).stem}.csv").absolute()
    if sources.tests and not request.cv_only:
        check_submission_destination(destination, sources.files, place)
        request = replace(request, out=destination)
    elif out or test_prior is not None:
        raise InputError(f"{'--out' if out else '--test-prior'} needs a test file to predict. Name one with --test.")

    with place.runner(progress, scheduler) as runner:
        settings = offered if limit else offered.leaving_out(request.left_out)
        base = checked_base(runner, sources, request.columns, settings)
        prior, shifting = ([], None) if request.cv_only else chosen_prior(request.test_prior, base)
        for line in filter(None, [*base.understood, shifting]):
            progress.say(line)
        plan = Plan(settings, base, pretrained_folders(settings), cv_only=place.cache if request.cv_only else None)
        # A teammate's file is input too, and a fault in it should not wait for hours of fitting.
        runner.run(model.step for model in plan.models if not model.folds)
        plan = _readable(plan.projected(runner), progress)
        if limit:
            timed = TimedRun(plan, runner, started, limit)
            usual, plan = plan.config.leaving_out().parts, timed.fit_lower_layers()
            used = {*plan.config.parts, *(f"features/{name}" for name in plan.families.steps)}
            progress.say(f"Left out for lack of time: {listed([part for part in usual if part not in used])}")
        request = replace(request, left_out=sorted(set(offered.parts) - set(plan.config.parts)))
        redo = {step for model in plan.layer(layer or 0) for step in (*model.folds, model.step)}
        if layer:
            _require_finished([model.step for model in plan.models if model.layer < layer], layer, place.cache)
        targets = plan.targets(prior)
        if not limit:
            brief(plan, targets, runner, redo)
        request.save_in(place)
        runner.run(targets, redo)
        return _concluded(plan, targets[-1] if plan.submits else None, destination, prior, place, runner)


def _readable(plan: Plan, progress: Progress) -> Plan:
    """Without a pretrained model that does not know the texts' script."""
    if unreadable := [name for name, found in plan.projections.items() if not found["readable"]]:
        config, cause = plan.config.leaving_out(unreadable), left_out(plan.config.pretrained.cross_encoder)
        if not config.layer1 or not config.layer2:
            raise InputError(f"{cause}.")
        progress.say(cause)
        return replace(plan, config=config)
    return plan


def _concluded(
    plan: Plan, submitting: Step | None, destination: Path, prior: list[float], work: Work, runner: Runner
) -> Result:
    """Hand over what the finished steps hold: the submission, the stored model and the scores."""
    cache, base = work.cache, plan.base
    submission = cache.path(submitting.output()) if submitting else None
    if submitting and submission:
        with replacing(destination.resolve()) as temporary:
            shutil.copyfile(submission, temporary)
        if drift := cache.facts(submitting)["drift"]:
            runner.progress.say(drift)
    if plan.drift and cache.record(plan.drift) and (found := cache.facts(plan.drift))["drifted"]:
        runner.progress.say(
            f"The test pairs differ from the training pairs in {found['drifted']} of {found['columns']} feature "
            "columns, which were therefore hidden from the models. Cross-validation may still flatter them"
        )
    models = [ModelScore.of(model, cache) for model in plan.models]
    text_only, thresholds = ModelScore.of(plan.text_only[-1], cache), store_text_only(plan, work)
    # Without a test file, new pairs will go to the stored model, so its score is the one to expect.
    headline = models[-1] if base.test_rows else text_only
    scores = {
        "final": headline.figures(),
        "text_only": text_only.figures() | {"thresholds": [vars(threshold) for threshold in thresholds]},
        "models": [model.figures() for model in models],
    }
    write_json(work.scores, scores)
    config = plan.config.model_dump(mode="json", serialize_as_any=True) | {"test_prior": prior}
    record = work.history.keep(config, scores, cache.content(base.labels) + cache.content(base.folds), submission)
    computed = [step.name for step in runner.computed]
    path = destination if submission else None
    return Result(headline.cv_log_loss, path, work.folder, record, models, text_only, thresholds, computed)


def _require_finished(steps: list[Step], layer: int, cache: Cache) -> None:
    for step in with_ancestors(steps):
        if (state := cache.state(step)) != "cached":
            raise InputError(
                f"--layer {layer} needs the layers below it, but {step.name} is {state}. Run without --layer first."
            )
