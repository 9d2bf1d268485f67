"""`qastack answers evaluate`: the ranker beside BM25 and the posting order."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import stdtrit

from ...data.flags import as_flag
from ...data.frames import as_file
from ...features.core.terms import idf_of
from ...stacking.objectives.ranking import METRICS, by_question
from ...steps.progress import Progress
from .answer_table import read_answers
from .candidates import Candidates, canonical_order
from .collection import RETRIEVED, Collection
from .features import similarity
from .ranking import Ranker

if TYPE_CHECKING:
    from pandas import DataFrame

Estimate = tuple[float, float]
"""A mean over questions, and half of its 95% interval."""


@dataclass(frozen=True)
class Evaluation:
    subject: str
    """Which questions count."""
    questions: int
    figures: dict[str, dict[str, Estimate]]
    """By ranking, then by metric."""


def evaluate(
    file: "str | Path | DataFrame",
    *,
    work: str | Path = "work",
    columns: str | Sequence[str | int] | None = None,
    progress: Progress | None = None,
) -> list[Evaluation]:
    """Measure the ranking beside BM25's.

    Gives P@1, MRR, MAP, NDCG and Kendall's tau, with 95% intervals. Without a label column, the
    candidates are BM25's top 15 among the training answers and the file's.

    Args:
        file: a table with a question and an answer in each row
        columns (QUESTION,ANSWER[,LABEL]): names, or positions from 1, where they are not obvious
    """
    progress = progress or Progress()
    with as_file(file, "answers") as path:
        given = read_answers(path, as_flag(columns))
    ranker = Ranker(work)
    progress.say(given.understood)
    if given.labels is None:
        collection = Collection(pa.concat_arrays([ranker.answers, given.rows["answer"].combine_chunks()]))
        rows, labels, bm25 = collection.judged(given.rows)
        asked = len(pc.unique(given.rows["question"]))
        subject = f"of {asked:,} whose answer is among BM25's top {RETRIEVED} of {len(collection.answers):,}"
    else:
        order = canonical_order(given.rows)
        rows, labels, subject = given.rows.take(order), given.labels[order], "with a right answer"
        bm25 = _bm25(Candidates.of(rows))
        ranker.say_what_is_lacking(rows, progress)
    if not np.any(labels > 0):
        raise given.table.error("no question has a right answer among its candidates, so there is nothing to measure.")

    found = ranker.score_rows(rows)
    rankings = {"qastack": found["score"], "BM25": bm25}
    rankings |= {"pretrained cross-encoder": found["relevance"]} if "relevance" in found else {}
    if "position" in rows.column_names:
        rankings["posting order"] = np.nan_to_num(-rows["position"].to_numpy(), nan=-np.inf)
    measured = {name: by_question(labels, scores, rows["group"].to_numpy()) for name, scores in rankings.items()}
    measured["gain over BM25"] = measured["qastack"] - measured["BM25"]
    answered = measured["qastack"][:, 1] > 0
    subjects = {subject: answered}
    if not answered.all():
        subjects["in all, where one without a right answer scores 0"] = np.ones(len(answered), bool)
    return [
        Evaluation(name, int(kept.sum()), {ranking: _estimates(values[kept]) for ranking, values in measured.items()})
        for name, kept in subjects.items()
    ]


def _bm25(candidates: Candidates) -> np.ndarray:
    """On stems, with the statistics of the file's own answers."""
    state, (question, answer) = similarity.fit(candidates), candidates.sides("stems")
    return similarity.bm25(question, answer, idf_of(question, state["stems"]) - 1, state["stems_length"][0])


def _estimates(values: np.ndarray) -> dict[str, Estimate]:
    """Student's interval, with the questions as the sample."""
    found = {}
    for name, column in zip(METRICS, values.T, strict=True):
        known = column[~np.isnan(column)]
        margin = stdtrit(len(known) - 1, 0.975) * known.std(ddof=1) / len(known) ** 0.5 if len(known) > 1 else np.nan
        found[name] = float(known.mean()) if len(known) else np.nan, float(margin)
    return found
