"""What each of the job's commands prints."""

from pathlib import Path
from typing import TYPE_CHECKING

from ...stacking.results import ModelScore
from ..printing import model_scores
from .results import Result

if TYPE_CHECKING:
    from pandas import DataFrame

    from .scoring import Score


def run(result: Result) -> None:
    if not result.models:
        print("The features are cached. In Python, `result.features()` gives them as one table.")
        return
    model_scores(result.models)
    whose = ""
    if result.text_only:
        _text_only(result.text_only, result)
        whose = "" if result.plan.data.test_rows else " (text only, as there is no test file)"
    if result.plan.data.facts.get("mined_rows"):
        whose += ", against mined negatives"
    print(f"\nCross-validated log loss: {result.cv_log_loss:.4f}{whose}")
    print(f"Submission: {result.submission_path or 'none'}")


def _text_only(alone: ModelScore, result: Result) -> None:
    kept = "not stored in an experiment" if result.plan.request.cv_only else "stored"
    print(f"\nThe text-only stack ({kept}): cv log loss {alone.cv_log_loss:.4f}, accuracy {alone.cv_accuracy:.2%}")
    for found in result.thresholds:
        if found.threshold is None:
            print(f"  {found.precision:.0%} precision is out of reach")
        else:
            reached = f"from a probability of {found.threshold:.4f}, with {found.recall:.1%} recall"
            print(f"  {found.precision:.0%} precision {reached}")


def score(found: "Score") -> None:
    print(f"rows      {found.rows:,}")
    figures = {"log loss": found.log_loss, "accuracy": found.accuracy, "F1": found.f1, "AUC": found.auc}
    for name, value in figures.items():
        print(f"{name:9} {value:.4f}")


def predict(scored: "DataFrame", out: str) -> None:
    print(f"Scored {len(scored):,} pairs: {Path(out).absolute()}")
