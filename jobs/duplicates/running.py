"""`qastack run`."""

from collections.abc import Sequence
from dataclasses import replace
from math import nan
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from ...data.flags import as_flag
from ...errors import InputError
from ...stacking import run as engine
from ...stacking.request import Request, check_plugins_named
from ...stacking.results import Outcome
from ...steps.destination import check_submission_destination
from ...steps.progress import Progress
from ...steps.runner import Runner
from ...steps.work import Work
from .plan import PairPlan
from .prior import parse_prior
from .results import Result, Threshold
from .task import TASK

if TYPE_CHECKING:
    from pandas import DataFrame


def run(
    train: "str | Path | DataFrame | None" = None,
    test: "str | Path | DataFrame | None" = None,
    *,
    data: str | Path | None = None,
    sample: bool = False,
    config: str | Path | dict[str, Any] | None = None,
    work: str | Path = "work",
    out: str | Path | None = None,
    layer: int | None = None,
    only: str | None = None,
    columns: str | Sequence[str | int] | None = None,
    test_prior: str | float | Sequence[float] | None = None,
    cv_only: bool = False,
    time_limit: str | float | None = None,
    scheduler: str | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Result:
    """Fit four layers of models on labelled pairs, and write a submission.

    The training table has two text columns and a 0/1 label. If it holds only duplicates, pairs
    that are not are mined from its texts. The test table has the two texts.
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
        only (PART): an experiment that computes one model (layer1/lightgbm), one family (features/overlap) or all
            of them (features); flags left out come from the last run. With --out, it writes the model's submission
        columns (TEXT1,TEXT2,LABEL): names, or positions from 1, where they are not obvious
        test_prior (P): the test file's share of duplicates, where it differs from the training file's: one number,
            three (one for each perimeter) or none. Kaggle's own test file gets 0.174

    Examples:
        qastack run --data data --config fast --out submissions/fast.csv
        qastack run --train tickets.xlsx --columns subject+body,earlier,same
        qastack run --work work --layer 3
    """
    if layer not in (None, 1, 2, 3, 4):
        raise InputError(f"The layers are the numbers 1 to 4, not {layer!r}.")
    parse_prior(as_flag(test_prior))
    place = Work(Path(work))
    has_run = place.last_run() is not None
    from_last = layer in (2, 3, 4) or (has_run and (layer == 1 or only is not None))
    given = {"train": train, "test": test, "data": data, "sample": sample, "columns": columns, "config": config}
    given |= {"out": None if only else out, "test_prior": test_prior, "cv_only": cv_only, "only": only}
    request = Request.of(TASK, place, from_last=from_last, **given)
    if only:
        request = replace(request, cv_only=cv_only)
    sources = request.sources()
    check_plugins_named(TASK.load_config(request.config), config is not None or layer in (3, 4))
    if (out or test_prior is not None) and not sources.tests:
        raise InputError(f"{'--out' if out else '--test-prior'} needs a test file to predict. Name one with --test.")
    if sources.tests and not request.is_experiment:
        destination = request.out or Path("submissions", f"{place.folder.name}-{request.config_name}.csv").absolute()
        check_submission_destination(destination, sources.files, place)
        request = replace(request, out=destination)
    if only and out:
        if cv_only or only.partition("/")[0] == "features":
            raise InputError("--out takes a model's submission, so it goes with neither --cv-only nor --only features.")
        check_submission_destination(Path(out).absolute(), sources.files, place)

    how = {"layer": layer, "time_limit": time_limit, "scheduler": scheduler, "workers": workers, "progress": progress}
    outcome = engine.run(TASK, request, place, **how)
    if only:
        return _part_result(outcome, Path(out).absolute() if out else None, progress or Progress())
    return _whole_result(outcome)


def _whole_result(outcome: Outcome) -> Result:
    plan = cast(PairPlan, outcome.plan)
    text_only = plan.text_only
    headline = outcome.models[-1] if plan.data.test_rows else text_only
    return Result(
        **vars(outcome),
        cv_log_loss=headline.cv_log_loss,
        submission_path=plan.request.out if plan.submission else None,
        text_only=text_only,
        thresholds=[Threshold(**found) for found in plan.cache.facts(plan.thresholds)["thresholds"]],
    )


def _part_result(outcome: Outcome, out: Path | None, progress: Progress) -> Result:
    plan = cast(PairPlan, outcome.plan)
    if out:
        submission = plan.submission_of(plan.asked_models[0])
        with Work(outcome.work).runner(progress) as runner:
            Runner(plan.cache, runner.pool, progress).run([submission])
        plan.hand_over(submission, out, progress)
    loss = outcome.models[0].cv_log_loss if outcome.models else nan
    return Result(**vars(outcome), cv_log_loss=loss, submission_path=out, text_only=None, thresholds=[])
