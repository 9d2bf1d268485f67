"""`qastack run`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...data.flags import as_flag
from ...errors import InputError
from ...stacking import run as engine
from ...stacking.request import Request, check_plugins_named
from ...stacking.results import ModelScore, Outcome
from ...steps.destination import check_submission_destination
from ...steps.progress import Progress
from ...steps.work import Work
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
    columns: str | Sequence[str | int] | None = None,
    test_prior: str | float | Sequence[float] | None = None,
    cv_only: bool = False,
    time_limit: str | float | None = None,
    scheduler: str | None = None,
    workers: int | None = None,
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

    Examples:
        qastack run --data data --config fast --out submissions/fast.csv
        qastack run --train tickets.xlsx --columns subject+body,earlier,same
        qastack run --work work --layer 3
    """
    if layer not in (None, 1, 2, 3, 4):
        raise InputError(f"The layers are the numbers 1 to 4, not {layer!r}.")
    parse_prior(as_flag(test_prior))
    place = Work(Path(work))
    from_last = layer is not None and (layer > 1 or place.last_run() is not None)
    given = {"train": train, "test": test, "data": data, "sample": sample, "columns": columns, "config": config}
    given |= {"out": out, "test_prior": test_prior, "cv_only": cv_only}
    request = Request.of(TASK, place, from_last=from_last, **given)
    sources = request.sources()
    check_plugins_named(TASK.load_config(request.config), config is not None or layer in (3, 4))
    if sources.tests and not request.cv_only:
        destination = request.out or Path("submissions", f"{place.folder.name}-{request.config_name}.csv").absolute()
        check_submission_destination(destination, sources.files, place)
        request = replace(request, out=destination)
    elif out or test_prior is not None:
        raise InputError(f"{'--out' if out else '--test-prior'} needs a test file to predict. Name one with --test.")
    how = {"layer": layer, "time_limit": time_limit, "scheduler": scheduler, "workers": workers, "progress": progress}
    return _result(engine.run(TASK, request, place, **how))


def _result(outcome: Outcome) -> Result:
    plan: Any = outcome.plan
    text_only = ModelScore.of(plan.stored[-1], plan.cache)
    headline = outcome.models[-1] if plan.data.test_rows else text_only
    return Result(
        **vars(outcome),
        cv_log_loss=headline.cv_log_loss,
        submission_path=plan.request.out if plan.submission else None,
        text_only=text_only,
        thresholds=[Threshold(**found) for found in plan.cache.facts(plan.thresholds)["thresholds"]],
    )
