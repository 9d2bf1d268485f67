"""`qastack predict`: a table of new pairs in, a submission out."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ...data.dataset import read_new_pairs
from ...data.flags import as_flag
from ...data.frames import as_file
from ...data.submission import PROBABILITY_COLUMN, write_submission
from ...steps.destination import check_submission_destination
from ...steps.files import replacing
from ...steps.progress import Progress
from ...steps.work import Work
from .model import Model, model_shelf

if TYPE_CHECKING:
    from pandas import DataFrame


def predict(
    pairs: "str | Path | DataFrame",
    *,
    work: str | Path = "work",
    out: str | Path | None = None,
    columns: str | Sequence[str | int] | None = None,
    progress: Progress | None = None,
) -> "DataFrame":
    """Score new pairs with the stored model.

    Args:
        pairs: a table with two texts in each row
        out (FILE): the submission to write
        columns (TEXT1,TEXT2): names, or positions from 1, where they are not obvious
    """
    import pandas as pd

    place = Work(Path(work))
    headings = model_shelf(place).description["text_headings"]
    with as_file(pairs, "pairs") as path:
        if out:
            check_submission_destination(Path(out).absolute(), [path], place)
        found = read_new_pairs(path, as_flag(columns), headings)
    for line in found.understood:
        (progress or Progress()).say(line)
    probabilities = Model(work).predict(*found.texts)
    if out:
        with replacing(Path(out).resolve()) as temporary:
            write_submission(temporary, found.id_column, found.ids, probabilities)
    return pd.DataFrame({found.id_column: found.ids.to_pandas(), PROBABILITY_COLUMN: probabilities})
