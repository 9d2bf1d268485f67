"""Scoring a submission against known labels."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from ..data.frames import write_frame
from ..data.scored import read_scored
from ..stacking.metrics import measure

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Score:
    rows: int
    log_loss: float
    accuracy: float
    f1: float
    auc: float
    """NaN if the solution has a single class."""


def score(submission: "str | Path | DataFrame", solution: "str | Path | DataFrame") -> Score:
    """On the ids that the solution has."""
    with TemporaryDirectory() as scratch:

        def as_file(table: "str | Path | DataFrame", name: str) -> str | Path:
            if isinstance(table, str | Path):
                return table
            write_frame(table, Path(scratch, name))
            return Path(scratch, name)

        files = as_file(submission, "submission.parquet"), as_file(solution, "solution.parquet")
        labels, probabilities = read_scored(*files)
    return Score(len(labels), **measure(labels, probabilities))
