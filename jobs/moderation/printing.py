"""What each of the job's commands prints."""

from pathlib import Path
from typing import TYPE_CHECKING

from ..printing import model_scores
from .actions import ACTIONS, BLOCK
from .reading import NEEDED

if TYPE_CHECKING:
    from pandas import DataFrame

    from .evaluating import Evaluation
    from .training import Trained


def train(trained: "Trained") -> None:
    if not trained.models:
        print(f"No model was trained yet. {NEEDED}.")
        print("Start `qastack serve`, judge the posts that its page Review posts proposes, and then train again.")
        return
    model_scores(trained.models)
    print("\naction    from probability   of all posts   of bad posts   precision")
    for action, reach in trained.reach.items():
        least = getattr(trained.thresholds, action, 0)
        start = "never" if least is None else f"{least:.4f}"
        print(f"{action:8}{start:>18}{reach.share:15.1%}{reach.recall:15.1%}{_share(reach.precision):>12}")
    if trained.thresholds.block is None:
        print(
            f"Nothing is blocked: these labels show no score that is sure of {trained.target_precision:.1%} precision."
        )
    if recall := trained.live_recall:
        print(
            f"Spot checks: {recall.caught:,} of {recall.bad:,} bad posts were blocked or held, "
            f"so recall is from {recall.low:.0%} to {recall.high:.0%}."
        )


def score(scored: "DataFrame", out: str) -> None:
    counts = ", ".join(f"{(scored['action'] == action).sum():,} {action}" for action in ACTIONS)
    print(f"Scored {len(scored):,} rows ({counts}): {Path(out).absolute()}")


def evaluate(found: "Evaluation") -> None:
    print(f"\n{found.posts:,} posts, {found.bad:,} of them bad, with 95% intervals:")
    for number, (metric, figures) in enumerate(found.figures.items()):
        if not number:
            print(f"{'':26}{''.join(f'{name:>28}' for name in figures)}")
        cells = (f"{value:.3f} ({low:.3f} to {high:.3f})" for value, low, high in figures.values())
        print(f"{metric:26}{''.join(f'{cell:>28}' for cell in cells)}")
    print("\naction        bad       fine   of bad posts   precision")
    for action, (bad, fine) in found.confusion.items():
        precision = bad / (bad + fine) if bad + fine else None
        promise = f" (target: {found.target_precision:.1%})" if action == BLOCK else ""
        print(f"{action:8}{bad:9,}{fine:11,}{bad / found.bad:15.1%}{_share(precision):>12}{promise}")


def _share(value: float | None) -> str:
    return "-" if value is None else f"{value:.1%}"
