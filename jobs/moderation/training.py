"""`qastack moderation train`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow.parquet as pq

from ...data.frames import as_file
from ...data.lists import read_list
from ...data.texts import as_texts
from ...errors import InputError
from ...stacking.request import Request
from ...stacking.results import ModelScore
from ...stacking.run import run
from ...steps.files import replacing
from ...steps.progress import Progress
from ...steps.work import Work
from .actions import Reach, Thresholds
from .backlog import write_backlog
from .post_table import read_posts
from .reading import NEEDED, Evidence
from .review_queue import BACKLOG, Recall, ReviewQueue
from .task import TASK, ModerationPlan

if TYPE_CHECKING:
    from pandas import DataFrame

SAMPLE = Path(__file__).with_name("sample")


@dataclass(frozen=True)
class Trained:
    models: list[ModelScore]
    """Ending with their blend. Empty while too few posts have a label."""
    thresholds: Thresholds
    reach: dict[str, Reach]
    """Of each action, out of fold."""
    target_precision: float
    live_recall: Recall | None
    """What the queue's spot checks say of the posts that were scored so far."""


def train(
    file: "str | Path | DataFrame",
    *,
    work: str | Path = "work",
    config: str | Path | dict[str, Any] = "standard",
    columns: str | Sequence[str | int] | None = None,
    precision: float | None = None,
    review_share: float | None = None,
    examples: "str | Path | list[str] | None" = None,
    cv_only: bool = False,
    time_limit: str | float | None = None,
    scheduler: str | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Trained:
    """Learn from judged posts or accounts, and from the queue's verdicts.

    A label is 0 or 1, or a policy's name, or there is a column for each policy. Posts without a label go to the
    queue, which proposes the ones most worth judging. The word `sample` names a small table that comes with qastack.

    Args:
        file: a table with a text and a label in each row
        columns (TEXT[,LABEL]): or ROLE=COLUMN for text, title, label, author, created, numbers or an account's name
        config (PRESET|FILE): fast, standard, best, or a TOML file that extends one
        precision (SHARE): block only where at least this share of the blocked posts is bad (default: 0.95)
        review_share (SHARE): the share of all posts that people can read (default: 0.05)
        examples (FILE): bad posts or phrases, one to a line, from which the queue starts where labels are few
    """
    place, progress = Work(Path(work)), progress or Progress()
    config = _with_targets(config, {"precision": precision, "review_share": review_share})
    request = Request.of(TASK, place, train=sample_or(file, "train"), config=config, columns=columns, cv_only=cv_only)
    target = TASK.load_config(request.config).precision
    given, phrases = read_posts(request.sources().train, request.columns), _phrases(examples)
    queue, folder = ReviewQueue(work), place.folder / TASK.shelf
    verdicts = queue.store.verdicts()
    evidence = Evidence.of(given, verdicts)
    if not given.headings["label"] and not (phrases or verdicts or queue.store.examples()):
        raise given.table.error(
            f"has no label column. {given.table.listing()} Name it, as in --columns label=NAME. "
            "To start without labels, give a few bad posts or phrases in --examples FILE."
        )
    if not evidence.is_enough and (cv_only or not np.isnan(evidence.labels).any()):
        raise given.table.error(f"has {evidence}. {NEEDED}.")

    with place.held(TASK.shelf):
        folder.mkdir(exist_ok=True)
        if phrases:
            queue.store.add_examples(phrases)
        if not cv_only:
            write_backlog(folder / BACKLOG, given.posts, evidence.labels[: evidence.from_table])
        if verdicts:
            request = replace(request, files={"verdicts": folder / "verdicts.parquet"})
            with replacing(request.files["verdicts"]) as temporary:
                pq.write_table(verdicts, temporary)
            progress.say(f"Learning from {len(verdicts):,} verdicts too")
    if not evidence.is_enough:
        progress.say(given.understood)
        progress.say(str(evidence))
        return Trained([], Thresholds(None, None), {}, target, queue.recall())

    running = {"time_limit": time_limit, "scheduler": scheduler, "workers": workers, "progress": progress}
    outcome = run(TASK, request, place, **running)
    assert isinstance(outcome.plan, ModerationPlan)
    found = place.cache.facts(outcome.plan.thresholds)
    reach = {action: Reach(**figures) for action, figures in found["reach"].items()}
    return Trained(outcome.models, Thresholds(**found["thresholds"]), reach, target, queue.recall())


def sample_or(file: "str | Path | DataFrame", part: str) -> "str | Path | DataFrame":
    is_sample = isinstance(file, str) and file == "sample" and not Path(file).is_file()
    return SAMPLE / f"{part}.csv" if is_sample else file


def _with_targets(config: str | Path | dict[str, Any], targets: dict[str, float | None]) -> Any:
    given = {name: value for name, value in targets.items() if value is not None}
    for name, value in given.items():
        if not 0 <= value < 1 or (name == "precision" and not value):
            raise InputError(f"--{name.replace('_', '-')} is a share between 0 and 1, as 0.9 is for 90%; not {value}.")
    if not given:
        return config
    return (config if isinstance(config, dict) else {"extends": str(config)}) | given


def _phrases(examples: "str | Path | list[str] | None") -> list[str]:
    if not isinstance(examples, str | Path):
        return list(filter(None, as_texts(examples or []).to_pylist()))
    with as_file(examples, "examples") as path:
        return read_list(path, ("text", "phrase", "example")).texts.to_pylist()
