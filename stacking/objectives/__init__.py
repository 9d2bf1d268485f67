"""One module for each kind of label. Each has the functions of `Objective`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from numpy import ndarray

SCORE_NAMES = {
    "cv_log_loss": "log loss",
    "cv_accuracy": "accuracy",
    "cv_average_precision": "avg prec",
    "cv_precision_at_1": "P@1",
    "cv_mrr": "MRR",
    "cv_map": "MAP",
    "cv_ndcg": "NDCG",
}
"""The scores that are printed, as they are headed."""


def headline(scores: Mapping[str, Any]) -> str | None:
    """The one score that stands for a model, if these are a model's scores."""
    return next((f"{SCORE_NAMES[key]} {scores[key]:.4f}" for key in ("cv_log_loss", "cv_map") if key in scores), None)


class Objective(Protocol):
    """`groups` gives each row's list where rows are ranked against each other, and is otherwise None."""

    LOSS: str
    """What a row's loss is called."""

    def row_losses(self, labels: "ndarray", predictions: "ndarray", groups: "ndarray | None") -> "ndarray": ...

    def scores(self, labels: "ndarray", predictions: "ndarray", groups: "ndarray | None") -> dict[str, Any]: ...

    def base_rate(self, labels: "ndarray", width: int) -> "ndarray":
        """The best predictions that read nothing of the rows."""
        ...

    def flipped(self, labels: "ndarray") -> "ndarray":
        """Another label for each row."""
        ...
