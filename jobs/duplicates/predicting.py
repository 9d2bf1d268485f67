"""`qastack predict`: a table of new pairs in, a submission out."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

import pyarrow as pa

from ...data.dataset import read_new_pairs
from ...data.flags import as_flag
from ...data.frames import as_file
from ...data.submission import PROBABILITY_COLUMN, write_submission
from ...data.writing import write_rows
from ...steps.destination import check_submission_destination
from ...steps.files import replacing
from ...steps.progress import Progress
from ...steps.work import Work
from .explaining import Explanation
from .model import Model, model_shelf

if TYPE_CHECKING:
    from pandas import DataFrame

EXPLANATION_COLUMN = "explanation"


def predict(
    pairs: "str | Path | DataFrame",
    *,
    work: str | Path = "work",
    out: str | Path | None = None,
    columns: str | Sequence[str | int] | None = None,
    explain: bool = False,
    progress: Progress | None = None,
) -> "DataFrame":
    """Score new pairs with the stored model.

    Args:
        pairs: a table with two texts in each row
        out (FILE): the submission to write
        columns (TEXT1,TEXT2): names, or positions from 1, where they are not obvious
        explain: add a column with the feature families and the words that moved each score most
    """
    place = Work(Path(work))
    stored = model_shelf(place).description
    with as_file(pairs, "pairs") as path:
        if out:
            check_submission_destination(Path(out).absolute(), [path], place)
        found = read_new_pairs(path, as_flag(columns), stored["text_headings"], stored.get("field_headings", []))
    for line in found.understood:
        (progress or Progress()).say(line)
    model, (first, second) = Model(work), found.texts
    table = {found.id_column: found.ids, PROBABILITY_COLUMN: model.predict(first, second, found.fields)}
    if explain:
        explanations = cast(list[Explanation], model.explain(first, second, found.fields))
        table[EXPLANATION_COLUMN] = pa.array(list(map(str, explanations)), pa.large_string())
    if out:
        with replacing(Path(out).resolve()) as temporary:
            if explain:
                write_rows(temporary, ".csv", list(table), list(table.values()))
            else:
                write_submission(temporary, found.id_column, found.ids, table[PROBABILITY_COLUMN])
    return pa.table(table).to_pandas()
