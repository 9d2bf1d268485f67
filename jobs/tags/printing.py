"""What each of the job's commands prints."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pandas import DataFrame

    from .evaluating import Evaluation
    from .training import Trained


def train(trained: "Trained") -> None:
    print(f"Learnt {trained.tags:,} tags from {trained.rows:,} rows, with {', '.join(trained.methods)}.")
    if trained.unseen_tags:
        print(f"Tags that no row has: {trained.unseen_tags:,}")


def add(count: int) -> None:
    print(f"New tags: {count:,}. To keep them when you train again, give the same file as --descriptions.")


def suggest(suggested: "DataFrame", out: str) -> None:
    count = (suggested["suggested_tags"] != "").sum()
    print(f"Suggested tags for {count:,} of {len(suggested):,} rows: {Path(out).absolute()}")


def evaluate(found: "Evaluation") -> None:
    print(f"\n{found.rows:,} rows, in percent, with 95% intervals:")
    print(f"{'':8}{''.join(f'{method:>21}' for method in found.figures)}")
    for metric in found.figures["qastack"]:
        print(f"{metric:8}{''.join(f'{_percent(*figures[metric]):>21}' for figures in found.figures.values())}")
    if found.unknown_share:
        print(f"{found.unknown_share:.1%} of the rows' tags are unknown to the model, and count as missed.")
    if found.unseen_recall:
        print(f"Of the tags that no training row had, {_percent(*found.unseen_recall)} percent are in the first five.")
    print("\nprobability   suggestions   expected   right")
    for band in found.calibration:
        print(f"{band.low:.1f} to {band.high:.1f}{band.suggestions:15,}{band.probability:11.1%}{band.right:8.1%}")


def _percent(share: float, margin: float) -> str:
    return f"{100 * share:.1f} ± {100 * margin:.1f}"
