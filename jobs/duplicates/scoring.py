"""Scoring a submission against known labels."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ...data.frames import as_file
from ...data.scored import read_scored
from ...stacking.metrics import measure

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
    """Score a submission against known labels.

    Gives log loss, accuracy, F1 and AUC, on the ids that the solution has.

    Args:
        submission: a table of ids and probabilities
        solution: a table of ids and labels
    """
    with as_file(submission, "submission") as submitted, as_file(solution, "solution") as truth:
        labels, probabilities = read_scored(submitted, truth)
    return Score(len(labels), **measure(labels, probabilities))
