"""`qastack dedupe`: a backlog of questions in, clusters of duplicates out."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from ...data.flags import as_flag
from ...data.frames import as_file
from ...data.lists import QUESTION_NAMES, read_list
from ...data.pairs import Pairs
from ...data.writing import ENDINGS, write_rows
from ...errors import InputError
from ...features.core.texts import Texts
from ...steps.destination import check_destination
from ...steps.files import replacing
from ...steps.progress import Progress
from ...steps.work import Work
from ..duplicates.model import model_shelf
from .clusters import cluster
from .question_set import QuestionSet
from .ranker import LIKELY, Reranker

if TYPE_CHECKING:
    from pandas import DataFrame

_BY_WORDS, _BY_VECTOR = 3, 8


def dedupe(
    questions: "str | Path | DataFrame",
    *,
    work: str | Path = "work",
    out: str | Path | None = None,
    columns: str | Sequence[str | int] | None = None,
    threshold: float = LIKELY,
    progress: Progress | None = None,
) -> "DataFrame":
    """Group a backlog into clusters of duplicates.

    Args:
        questions: a table with id and question, or a .txt file with one on each line
        columns (TEXT[,ID]): names, or positions from 1, where they are not obvious
        out (FILE): the table to write, as .csv or .parquet
        threshold (P): the probability from which two questions may join (default: 0.5)
    """
    place, progress = Work(Path(work)), progress or Progress()
    if not 0 < threshold < 1:
        raise InputError(f"--threshold is a probability between 0 and 1, not {threshold}.")
    model_shelf(place)
    with as_file(questions, "questions") as path:
        if out:
            check_destination(Path(out).absolute(), ENDINGS, [path], place, replaces=["cluster,cluster_size"])
        found = read_list(path, QUESTION_NAMES, as_flag(columns))
    progress.say(found.understood)
    ranker, distinct = Reranker(place, progress), Pairs.from_texts(found.texts, found.texts)
    texts = Texts.of(distinct.texts)
    pool = QuestionSet(texts, ranker.vectors.embed(texts))
    candidates = pool.candidate_pairs(np.arange(len(texts)), _BY_WORDS, _BY_VECTOR)
    homes = cluster(len(texts), candidates, partial(ranker.probabilities, texts, pool.vectors), threshold)

    _, firsts, home_of_row, sizes = np.unique(homes[distinct.first], True, True, True)
    numbers = np.argsort(np.argsort(firsts)) + 1
    ids = pa.array(np.arange(len(found.texts)) + 1).cast(pa.large_string()) if found.ids is None else found.ids
    table = {"id": ids, "question": found.texts, "cluster": numbers[home_of_row], "cluster_size": sizes[home_of_row]}
    if out:
        with replacing(Path(out).resolve()) as temporary:
            write_rows(temporary, Path(out).suffix, list(table), list(table.values()))
    return pa.table(table).to_pandas()
