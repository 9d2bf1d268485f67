"""What each of the job's commands prints."""

from pathlib import Path
from typing import TYPE_CHECKING

from ..printing import model_scores
from .results import Result

if TYPE_CHECKING:
    from pandas import DataFrame

    from .scoring import Score


def run(result: Result) -> None:
    model_scores(result.models)
    alone = result.text_only
    kept = "not stored in an experiment" if result.plan.request.cv_only else "stored"
    print(f"\nThe text-only stack ({kept}): cv log loss {alone.cv_log_loss:.4f}, accuracy {alone.cv_accuracy:.2%}")
    for found in result.thresholds:
        if found.threshold is None:
            print(f"  {found.precision:.0%} precision is out of reach")
        else:
            reached = f"from a probability of {found.threshold:.4f}, with {found.recall:.1%} recall"
            print(f"  {found.precision:.0%} precision {reached}")
    whose = "" if result.plan.data.test_rows else " (text only, as there is no test file)"
    print(f"\nCross-validated log loss: {result.cv_log_loss:.4f}{whose}")
    print(f"Submission: {result.submission_path or 'none'}")


def score(found: "Score") -> None:
    print(f"rows      {found.rows:,}")
    figures = {"log loss": found.log_loss, "accuracy": found.accuracy, "F1": found.f1, "AUC": found.auc}
    for name, value in figures.items():
        print(f"{name:9} {value:.4f}")


def predict(scored: "DataFrame", out: str) -> None:
    print(f"Scored {len(scored):,} pairs: {Path(out).absolute()}")
