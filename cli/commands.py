"""What each command prints. Each returns its exit status."""

from contextlib import closing
from pathlib import Path
from statistics import fmean
from typing import Any

from ..steps.progress import duration
from .console import ConsoleProgress


def run(**options: Any) -> int:
    from ..duplicates import running

    with closing(ConsoleProgress()) as progress:
        result = running.run(**options, progress=progress)
    width = max(len(model.name) for model in result.models)
    print(f"\nlayer  {'model':{width}}  cv log loss  accuracy      time")
    for model in result.models:
        figures = f"{model.cv_log_loss:11.4f}  {model.cv_accuracy:8.2%}  {duration(model.seconds):>8}"
        print(f"{model.layer:5}  {model.name:{width}}  {figures}")
    print(f"\nCross-validated log loss: {result.cv_log_loss:.4f}")
    print(f"Submission: {result.submission_path or 'none, as there is no test file'}")
    return 0


def status(work: str) -> int:
    from ..duplicates.status import status as steps_of
    from ..steps.work import Work

    steps = steps_of(work)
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
    return 0


def score(submission: str, solution: str) -> int:
    from ..duplicates import scoring

    found = scoring.score(submission, solution)
    print(f"rows      {found.rows:,}")
    for name, value in {
        "log loss": found.log_loss,
        "accuracy": found.accuracy,
        "F1": found.f1,
        "AUC": found.auc,
    }.items():
        print(f"{name:9} {value:.4f}")
    return 0


def audit(work: str, rows: int | None) -> int:
    from ..duplicates import auditing

    with closing(ConsoleProgress(steps=False)) as progress:
        verdicts = auditing.audit(work, rows=rows, progress=progress)
    width = max(len(verdict.subject) for verdict in verdicts)
    for verdict in verdicts:
        print(f"{'LEAK' if verdict.leak else 'pass'}  {verdict.check:7}  {verdict.subject:{width}}  {verdict.detail}")
    leaks = sum(verdict.leak for verdict in verdicts)
    print(f"\n{leaks} of {len(verdicts)} checks found a leak." if leaks else "\nNo leak found.")
    return int(leaks > 0)


def report(work: str, out: str) -> int:
    from ..reporting.page import report as write_report

    print(f"Report: {write_report(work, out)}")
    return 0


def prune(work: str) -> int:
    from ..duplicates.status import prune as prune_work

    print(f"Freed {prune_work(work) / 1e6:,.1f} MB.")
    return 0
