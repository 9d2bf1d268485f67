"""What each of the job's commands prints."""

from json import dumps
from pathlib import Path
from typing import TYPE_CHECKING

from ...steps.progress import one_line
from .question import LIKELY, RELATED, Match

if TYPE_CHECKING:
    from pandas import DataFrame

    from .backtesting import Backtest, Share


def index(count: int) -> None:
    print(f"The index holds {count:,} question{'s' * (count != 1)}.")


def search(matches: list[Match], json: bool = False) -> None:
    """Print the likely duplicates and the related questions.

    Args:
        json: print all of the top N as a JSON list
    """
    if json:
        print(dumps([match.as_json() for match in matches], indent=1))
        return
    if not matches:
        print("There is no question to compare with: the index is empty, or none passes the filters.")
        return
    likely = [match for match in matches if match.probability >= LIKELY]
    related = [match for match in matches if RELATED <= match.probability < LIKELY]
    print("Likely duplicates:" if likely else "No likely duplicate.")
    _print_matches(likely)
    if related:
        print("Related:")
        _print_matches(related)


def _print_matches(matches: list[Match]) -> None:
    for match in matches:
        # Rounded down, so that no merely related question shows 50%.
        percent, text = int(100 * match.probability), one_line(match.question or match.body)
        print(f"{percent:3}%  {text}  [{one_line(match.id)}]  {one_line(match.url)}".rstrip())


def dedupe(found: "DataFrame", out: str) -> None:
    joined = found[found["cluster_size"] > 1]
    clusters = joined["cluster"].nunique()
    print(f"Questions with a duplicate: {len(joined):,} of {len(found):,}. Their clusters: {clusters:,}")
    print(f"Clusters: {Path(out).absolute()}")


def backtest(result: "Backtest") -> None:
    depths = next(iter(result.recall.values()))
    print(
        f"Replayed the last {result.replayed:,} of {result.records:,} records. Marked duplicates asked: "
        f"{depths[1].out_of:,}. Earlier marks to learn from: {result.learnt_from:,}.\n"
    )
    print(f"{'Found, with 95% interval':26}" + "".join(f"{f'in the top {depth}':24}" for depth in depths).rstrip())
    for system, shares in result.recall.items():
        print(f"{system:26}" + "".join(f"{_shown(share):24}" for share in shares.values()).rstrip())
    precision = result.likely_precision
    print(f"\nRecords whose first match was likely: {precision.out_of:,}")
    if precision.out_of:
        print(f"  precision {_shown(precision)}, at least: a duplicate that nobody marked counts as wrong")
        print(f"  recall    {_shown(result.likely_recall)}")


def _shown(share: "Share") -> str:
    low, high = share.interval
    return f"{share.value:.1%} ({100 * low:.1f} to {100 * high:.1f})"
