"""`qastack tags suggest`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from ...data.flags import as_flag
from ...data.frames import as_file
from ...data.texts import checked_count
from ...data.writing import ENDINGS, give_back
from ...errors import InputError
from ...steps.destination import check_destination
from ...steps.progress import Progress, listed, one_line
from ...steps.work import Work
from .matrices import NO_TAG
from .reading import read_tagged, sample_or
from .tagger import Tagger

if TYPE_CHECKING:
    from pandas import DataFrame

_TAGS, _PROBABILITIES = "suggested_tags", "tag_probabilities"


def suggest(
    file: "str | Path | DataFrame",
    *,
    work: str | Path = "work",
    out: str | Path | None = None,
    top: int = 5,
    threshold: float = 0,
    probabilities: bool = False,
    columns: str | Sequence[str | int] | None = None,
    progress: Progress | None = None,
) -> "DataFrame":
    """Suggest tags for each question.

    Gives the same rows in the same order, with `suggested_tags` added: best first, and parted as the training
    table's were. A `tags` column holds those that a row already has. They guide the suggestions, and are not repeated.

    Args:
        file: a table with a title, and perhaps a body and tags, in each row
        out (FILE): the table to write, as .csv or .parquet
        top (N): at most this many tags for each row
        threshold (P): only tags with at least this probability
        probabilities: add the column tag_probabilities
        columns (ROLE=COLUMN): for title, body or tags; `tags=` ignores the tags that the rows have
    """
    progress, file, top = progress or Progress(), sample_or(file, "test"), checked_count(top)
    if not 0 <= threshold <= 1:
        raise InputError(f"--threshold is a probability from 0 to 1, not {threshold}.")
    tagger = Tagger(work)
    with as_file(file, "questions") as path:
        if out:
            check_destination(Path(out).absolute(), ENDINGS, [path], Work(Path(work)), (_TAGS, _PROBABILITIES))
        given = read_tagged(path, as_flag(columns), tagger.shelf.description["columns"])
    rows = tagger.rows_of(given)
    progress.say(given.understood)
    lists = given.tags(tagger.names.split)
    known, others = tagger.known(lists, len(given)), lists.names.filter(pa.array(tagger.names.numbers(lists.names) < 0))
    if len(others):
        progress.say(f"The model does not know these tags: {one_line(listed(others.unique().to_pylist(), 5))}")
    if known.nnz:
        progress.say("The tags that a row already has are not suggested again. To ignore them, add --columns tags=")
    best = tagger.shortlist(rows, known, top, progress)
    best.tags[best.scores < threshold] = NO_TAG
    named = tagger.named(best)
    added = {_TAGS: [tagger.names.style.join([tag for tag, _ in own]) for own in named]}
    if probabilities:
        added[_PROBABILITIES] = [" ".join(f"{probability:.3f}" for _, probability in own) for own in named]
    return give_back(file, given.table, {name: pa.array(own, pa.large_string()) for name, own in added.items()}, out)
