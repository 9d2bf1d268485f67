"""What each of the job's commands prints."""

from json import dumps
from pathlib import Path
from typing import TYPE_CHECKING

from ...steps.progress import one_line

if TYPE_CHECKING:
    from pandas import DataFrame

    from .evaluating import Evaluation
    from .ranking import Answer


def rank(ranked: "DataFrame", out: str) -> None:
    print(f"Ranked {len(ranked):,} answers: {Path(out).absolute()}")


def ask(found: "list[Answer]", json: bool = False) -> None:
    """Print the answers, best first.

    Args:
        json: print them as a JSON list
    """
    if json:
        print(dumps([vars(answer) for answer in found], indent=1))
        return
    lines = [f"{answer.score:.3f}  {one_line(answer.answer)}" for answer in found]
    print("\n".join(lines) or "No answer shares a word with that question.")


def evaluate(evaluations: "list[Evaluation]") -> None:
    for found in evaluations:
        width = max(map(len, found.figures))
        print(f"\n{found.questions:,} questions {found.subject}, with 95% intervals:")
        print(f"{'':{width}}{''.join(f'{metric:>17}' for metric in found.figures['qastack'])}")
        for name, figures in found.figures.items():
            print(f"{name:{width}}{''.join(f'{mean:9.3f} ± {margin:.3f}' for mean, margin in figures.values())}")
