"""`qastack moderation score`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ...data.flags import as_flag
from ...data.frames import as_file
from ...data.writing import ENDINGS, give_back
from ...steps.destination import check_destination
from ...steps.progress import Progress
from ...steps.work import Work
from .moderator import Moderator
from .post_table import read_posts
from .review_queue import ReviewQueue
from .training import sample_or

if TYPE_CHECKING:
    from pandas import DataFrame


def score(
    file: "str | Path | DataFrame",
    *,
    work: str | Path = "work",
    out: str | Path | None = None,
    columns: str | Sequence[str | int] | None = None,
    explain: bool = False,
    no_queue: bool = False,
    progress: Progress | None = None,
) -> "DataFrame":
    """Decide whether to allow, review or block each post.

    Gives the same rows in the same order, with `probability` and `action` added, and `policy` where the labels
    named several. The posts to review go to the queue, with a random hundredth of all posts.

    Args:
        file: a table with a text in each row
        columns (TEXT): or ROLE=COLUMN, where the headings differ from the training table's
        out (FILE): the table to write, as .csv or .parquet
        explain: add the words that moved each score most
        no_queue: put nothing in the queue
    """
    progress, moderator, file = progress or Progress(), Moderator(work), sample_or(file, "test")
    with as_file(file, "posts") as path:
        if out:
            last = [f"probability_{name}" for name in moderator.shelf.description["policies"]]
            ours = ["probability,action", "action,explanation", *last, *(f"{name},explanation" for name in last)]
            check_destination(Path(out).absolute(), ENDINGS, [path], Work(Path(work)), replaces=ours)
        given = read_posts(path, as_flag(columns), moderator.headings, with_labels=False)
    progress.say(given.understood)
    moderator.say_what_is_lacking(given, progress)
    added = moderator.added_columns(given.posts, explain)
    scored = give_back(file, given.table, added, out)
    # An exported model is a file, which has no queue.
    if not no_queue and Path(work).is_dir():
        ReviewQueue(work).store.hold(given.posts, added["probability"], added["action"], given.ids)
    return scored
