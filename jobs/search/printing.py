"""What each of the job's commands prints."""

from json import dumps
from pathlib import Path
from typing import TYPE_CHECKING

from ...steps.progress import one_line
from .index import Match
from .ranker import LIKELY

if TYPE_CHECKING:
    from pandas import DataFrame


def index(count: int) -> None:
    print(f"The index holds {count:,} questions.")


def search(matches: list[Match], json: bool = False) -> None:
    """Print the likely duplicates.

    Args:
        json: print all of the top N as a JSON list
    """
    if json:
        print(dumps([vars(match) for match in matches], indent=1))
        return
    likely = [match for match in matches if match.probability >= LIKELY]
    if not likely:
        print("No likely duplicate. The nearest questions are:" if matches else "No likely duplicate.")
    for match in likely or matches[:3]:
        print(f"{match.probability:4.0%}  {one_line(match.question)}  [{one_line(match.id)}]")


def dedupe(found: "DataFrame", out: str) -> None:
    joined = found[found["cluster_size"] > 1]
    clusters = joined["cluster"].nunique()
    print(f"Questions with a duplicate: {len(joined):,} of {len(found):,}. Their clusters: {clusters:,}")
    print(f"Clusters: {Path(out).absolute()}")
