"""`qastack moderation evaluate`: the model beside TF-IDF with logistic regression."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np

from ...data.flags import as_flag
from ...data.frames import as_file
from ...errors import InputError
from ...stacking.precision import Curve, Ranking
from ...stacking.request import Request, check_plugins_named
from ...steps.progress import Progress
from ...steps.row_tables import RowTable, read_column
from ...steps.work import Work
from .actions import ACTIONS
from .baseline import baseline_probabilities
from .moderator import Moderator
from .post_table import PostTable, read_posts
from .posts import texts_of
from .reading import NEEDED
from .task import TASK
from .training import sample_or, train

if TYPE_CHECKING:
    from pandas import DataFrame

BASELINE = "TF-IDF"
_HELD_OUT = 0.2
_RESAMPLES = 500

Estimate = tuple[float, float, float]
"""A figure, and the two ends of its 95% interval."""


@dataclass(frozen=True)
class Evaluation:
    posts: int
    bad: int
    figures: dict[str, dict[str, Estimate]]
    """By metric, then for `qastack`, for the baseline, and for the `gain` of one over the other on the same posts."""
    confusion: dict[str, tuple[int, int]]
    """For each action, its bad and its fine posts."""
    target_precision: float


def evaluate(
    file: "str | Path | DataFrame",
    *,
    work: str | Path = "work",
    columns: str | Sequence[str | int] | None = None,
    config: str | Path | dict[str, Any] | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Measure the model beside TF-IDF with logistic regression.

    Only posts that the model did not learn from count. Given the training table itself, or --config,
    it trains a model for the purpose and measures on a fifth of the table: the latest fifth, if there are dates.

    Args:
        file: a table with a text and a label in each row
        columns (TEXT[,LABEL]): or ROLE=COLUMN, where the headings differ from the training table's
        config (PRESET|FILE): train for the purpose, with this configuration
    """
    progress, place = progress or Progress(), Work(Path(work))
    with as_file(sample_or(file, "test"), "posts") as path:
        if config is None:
            moderator = Moderator(work)
            given = read_posts(path, as_flag(columns), moderator.headings)
            if not given.headings["label"] or np.isnan(given.labels.bad).all():
                raise given.table.error(f"has no labels to measure against. {given.table.listing()}")
            if np.mean(_is_new(given, moderator)[~np.isnan(given.labels.bad)]) > _HELD_OUT / 2:
                progress.say(given.understood)
                return _measured(given, moderator, progress)
            last = Request.last_in(TASK, place)
            check_plugins_named(TASK.load_config(last.config), is_named=False)
            config, columns = last.config, columns or last.columns

        progress.say("Training a model for the purpose, without a fifth of the table")
        settings = config if isinstance(config, dict) else {"extends": str(config)}
        with TemporaryDirectory() as scratch:
            if not train(
                path, work=scratch, config=settings | {"held_out": _HELD_OUT}, columns=columns, progress=progress
            ).models:
                raise InputError(f"{path} has too few labels to measure anything. {NEEDED}.")
            moderator = Moderator(scratch)
            return _measured(read_posts(path, as_flag(columns), moderator.headings), moderator, progress)


def _is_new(given: PostTable, moderator: Moderator) -> np.ndarray:
    learnt = RowTable(moderator.shelf.path("rows")).train()["key"].to_numpy()
    return ~np.isin(given.posts["key"].to_numpy(), learnt)


def _measured(given: PostTable, moderator: Moderator, progress: Progress) -> Evaluation:
    is_judged, is_new = ~np.isnan(given.labels.bad), _is_new(given, moderator)
    if seen := np.sum(is_judged & ~is_new):
        progress.say(f"Leaving out {seen:,} posts that the model learnt from")
    posts, labels = given.posts.filter(is_judged & is_new), given.labels.bad[is_judged & is_new]
    if len(np.unique(labels)) < 2:
        raise given.table.error("needs both bad and fine posts that the model did not learn from.")
    moderator.say_what_is_lacking(given, progress)
    found, shelf = moderator.added_columns(posts), moderator.shelf
    learnt = texts_of(RowTable(shelf.path("rows")).train()), read_column(shelf.path("labels"))
    scores = {"qastack": found["probability"], BASELINE: baseline_probabilities(*learnt, texts_of(posts))}
    figures = compared(labels, scores, shelf.description["review_share"])
    taken = {action: labels[found["action"] == action] for action in reversed(ACTIONS)}
    confusion = {action: (int(own.sum()), int(len(own) - own.sum())) for action, own in taken.items()}
    return Evaluation(len(labels), int(labels.sum()), figures, confusion, shelf.description["precision"])


def compared(labels: np.ndarray, scores: dict[str, np.ndarray], share: float) -> dict[str, dict[str, Estimate]]:
    """The intervals come from resampling the posts. Both models get the same resamples, so their gain is paired."""
    rankings, chance = [Ranking(labels, own) for own in scores.values()], np.random.default_rng(0)

    def figures(weights: np.ndarray) -> np.ndarray:
        ours, theirs = (list(_metrics(ranking.curve(weights), share).values()) for ranking in rankings)
        return np.column_stack([ours, theirs, np.subtract(ours, theirs)])

    resamples = (
        np.bincount(chance.integers(len(labels), size=len(labels)), minlength=len(labels)) for _ in range(_RESAMPLES)
    )
    ends = np.quantile([figures(weights) for weights in resamples if weights @ labels], [0.025, 0.975], axis=0)
    estimates = np.stack([figures(np.ones(len(labels))), *ends], axis=-1).tolist()
    names = _metrics(Curve.of(labels, labels), share)
    return {
        name: dict(zip([*scores, "gain"], map(tuple, row), strict=True))
        for name, row in zip(names, estimates, strict=True)
    }


def _metrics(curve: Curve, share: float) -> dict[str, float]:
    return {
        "average precision": curve.average_precision(),
        "F1 at the best threshold": curve.best_f1(),
        "AUC": curve.auc(),
        "recall at 90% precision": curve.recall_at(0.9),
        "recall at 95% precision": curve.recall_at(0.95),
        f"caught in the worst {100 * share:g}%": curve.recall_within(share),
    }
