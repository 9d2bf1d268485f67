"""What each of the job's commands prints."""

from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

from ...steps.progress import duration
from ...steps.work import Work
from .results import Result

if TYPE_CHECKING:
    from pandas import DataFrame

    from ...stacking.audit import Verdict
    from .scoring import Score
    from .status import StepStatus


def run(result: Result) -> None:
    width = max(len(model.name) for model in result.models)
    print(f"\nlayer  {'model':{width}}  cv log loss  accuracy      time")
    for model in result.models:
        figures = f"{model.cv_log_loss:11.4f}  {model.cv_accuracy:8.2%}  {duration(model.seconds):>8}"
        print(f"{model.layer:5}  {model.name:{width}}  {figures}")
    alone = result.text_only
    print(f"\nThe stored text-only stack: cv log loss {alone.cv_log_loss:.4f}, accuracy {alone.cv_accuracy:.2%}")
    for found in result.thresholds:
        reached = (
            f"from a probability of {found.threshold:.4f}, with {found.recall:.1%} recall" if found.threshold else ""
        )
        print(f"  {found.precision:.0%} precision {reached or 'is out of reach'}")
    whose = " (text only, as there is no test file)" * (result.cv_log_loss == alone.cv_log_loss)
    print(f"\nCross-validated log loss: {result.cv_log_loss:.4f}{whose}")
    print(f"Submission: {result.submission_path or 'none'}")


def status(steps: "list[StepStatus]", work: str = "work") -> None:
    width = max(len(step.name) for step in steps)
    print(f"{'step':{width}}  state        time  cv log loss")
    for step in steps:
        time = "" if step.seconds is None else duration(step.seconds)
        loss = f"{step.score.cv_log_loss:.4f}" if step.score else ""
        print(f"{step.name:{width}}  {step.state:7}  {time:>8}  {loss:>11}".rstrip())
    if last_two := Work(Path(work)).history.compare_last_two():
        print(f"\nRun {last_two.later.name} against run {last_two.earlier.name}, in {last_two.later.parent}:")
        if changes := last_two.differences:
            verdict = (
                ("better" if sum(changes) < 0 else "worse") + ", beyond noise"
                if last_two.beyond_noise
                else "within noise"
            )
            print(f"  log loss by fold {' '.join(f'{change:+.4f}' for change in changes)}")
            print(f"  {fmean(changes):+.4f} on average: {verdict}")
        else:
            print("  they have different rows or folds, so their scores cannot be compared")


def audit(verdicts: "list[Verdict]") -> int:
    width = max(len(verdict.subject) for verdict in verdicts)
    for verdict in verdicts:
        print(f"{'LEAK' if verdict.leak else 'pass'}  {verdict.check:7}  {verdict.subject:{width}}  {verdict.detail}")
    leaks = sum(verdict.leak for verdict in verdicts)
    print(f"\n{leaks} of {len(verdicts)} checks found a leak." if leaks else "\nNo leak found.")
    return int(leaks > 0)


def score(found: "Score") -> None:
    print(f"rows      {found.rows:,}")
    figures = {"log loss": found.log_loss, "accuracy": found.accuracy, "F1": found.f1, "AUC": found.auc}
    for name, value in figures.items():
        print(f"{name:9} {value:.4f}")


def export(path: Path) -> None:
    print(f"Written: {path}")


def predict(scored: "DataFrame", out: str) -> None:
    print(f"Scored {len(scored):,} pairs: {Path(out).absolute()}")


def report(path: Path) -> None:
    print(f"Report: {path}")


def prune(freed: int) -> None:
    print(f"Freed {freed / 1e6:,.1f} MB.")
