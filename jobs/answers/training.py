"""`qastack answers train`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...stacking.request import Request
from ...stacking.results import ModelScore
from ...stacking.run import run
from ...steps.progress import Progress
from ...steps.work import Work
from .task import TASK

if TYPE_CHECKING:
    from pandas import DataFrame


def train(
    file: "str | Path | DataFrame",
    *,
    work: str | Path = "work",
    config: str | Path | dict[str, Any] = "standard",
    columns: str | Sequence[str | int] | None = None,
    corpus: str | Path | None = None,
    cv_only: bool = False,
    time_limit: str | float | None = None,
    scheduler: str | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> list[ModelScore]:
    """Learn from rows of question and answer.

    With a label column (binary, grades or votes), it learns from the judged candidates. Without one, each
    row holds a question's best answer, and the other answers that BM25 retrieves are the negatives.
    Gives each model's scores on the questions that have a right answer, ending with their blend's.

    Args:
        file: a table with a question and an answer in each row
        columns (QUESTION,ANSWER[,LABEL]): names, or positions from 1, where they are not obvious
        config (PRESET|FILE): fast, standard, best, or a TOML file that extends one
        corpus (FILE): texts or a query log, to learn which words go together
    """
    place = Work(Path(work))
    given = {"train": file, "config": config, "columns": columns, "cv_only": cv_only, "files": {"corpus": corpus}}
    request = Request.of(TASK, place, **given)
    return run(
        TASK, request, place, time_limit=time_limit, scheduler=scheduler, workers=workers, progress=progress
    ).models
