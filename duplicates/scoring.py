"""Scoring a submission against known labels."""

from dataclasses import dataclass
from pathlib import Path

from ..data.scored import read_scored
from ..stacking.metrics import measure


@dataclass(frozen=True)
class Score:
    rows: int
    log_loss: float
    accuracy: float
    f1: float
    auc: float
    """NaN if the solution has a single class."""


def score(submission: str | Path, solution: str | Path) -> Score:
    """On the ids that the solution has."""
    labels, probabilities = read_scored(submission, solution)
    return Score(len(labels), **measure(labels, probabilities))
