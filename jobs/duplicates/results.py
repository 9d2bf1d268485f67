"""What a run on pairs gives back."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import InputError
from ...stacking.results import ModelScore, Outcome
from ...steps.history import SUBMISSION

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Threshold:
    """Calling a pair a duplicate from this probability up gives this precision and recall, out of fold."""

    precision: float
    threshold: float | None
    """None if no threshold reaches the precision."""
    recall: float


@dataclass(frozen=True)
class Result(Outcome):
    cv_log_loss: float
    """The final blend's, or without a test file the text-only stack's. After `only`, that model's, or NaN."""
    submission_path: Path | None
    """None without a test file, and with `cv_only`."""
    text_only: ModelScore | None = field(repr=False)
    """The stored model, which `predict` uses. None after `only`."""
    thresholds: list[Threshold] = field(repr=False)

    def submission(self) -> "DataFrame":
        import pandas as pd

        if self.submission_path is None:
            raise InputError("This run predicted no test file, so it has no submission.")
        return pd.read_csv(self.record / SUBMISSION if self.record else self.submission_path, converters={0: str})
