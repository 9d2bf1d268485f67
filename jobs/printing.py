"""What the commands print that serve every job."""

from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

from ..stacking.objectives import SCORE_NAMES, headline
from ..stacking.results import ModelScore
from ..stacking.status import StepStatus
from ..steps.history import Comparison
from ..steps.progress import duration
from ..steps.work import Work
from .upkeep import trained_tasks

if TYPE_CHECKING:
    from ..stacking.verdicts import Verdict


def model_scores(models: list[ModelScore]) -> None:
    width = max(len(model.name) for model in models)
    shown = [key for key in SCORE_NAMES if key in models[0].scores]
    print(
        f"\nCross-validated:\nlayer  {'model':{width}}{''.join(f'{SCORE_NAMES[key]:>10}' for key in shown)}      time"
    )
    for model in models:
        figures = "".join(f"{model.scores[key]:10.4f}" for key in shown)
        print(f"{model.layer:5}  {model.name:{width}}{figures}  {duration(model.seconds):>8}")


def status(steps: list[StepStatus], work: str = "work", job: str | None = None) -> None:
    width = max(len(step.name) for step in steps)
    print(f"{'step':{width}}  state        time  cross-validated")
    for step in steps:
        time = "" if step.seconds is None else duration(step.seconds)
        score = headline(step.score.scores) if step.score else ""
        print(f"{step.name:{width}}  {step.state:7}  {time:>8}  {score}".rstrip())
    place = Work(Path(work))
    for task in trained_tasks(place, job):
        if last_two := place.history(task.prefix).compare_last_two():
            _comparison(last_two)


def audit(verdicts: "list[Verdict]") -> int:
    width = max(len(verdict.subject) for verdict in verdicts)
    for verdict in verdicts:
        print(f"{'LEAK' if verdict.leak else 'pass'}  {verdict.check:7}  {verdict.subject:{width}}  {verdict.detail}")
    leaks = sum(verdict.leak for verdict in verdicts)
    print(f"\n{leaks} of {len(verdicts)} checks found a leak." if leaks else "\nNo leak found.")
    return int(leaks > 0)


def written(path: Path) -> None:
    print(f"Written: {path}")


def prune(freed: int) -> None:
    print(f"Freed {freed / 1e6:,.1f} MB.")


def restore(origin: str) -> None:
    print(f"The stored model is again the one trained on {origin}. Restart any server that uses it.")


def _comparison(runs: Comparison) -> None:
    print(f"\nRun {runs.later.name} against run {runs.earlier.name}, in {runs.later.parent}:")
    if not runs.differences:
        print("  they have different rows or folds, so their scores cannot be compared")
        return
    mean = fmean(runs.differences)
    verdict = f"{'better' if mean < 0 else 'worse'}, beyond noise" if runs.beyond_noise else "within noise"
    print(f"  loss by fold {' '.join(f'{change:+.4f}' for change in runs.differences)}")
    print(f"  {mean:+.4f} on average: {verdict}")
