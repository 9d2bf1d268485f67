"""Scoring candidates with the stored ranker: `qastack answers rank` and `ask`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from joblib import cpu_count

from ...data.flags import as_flag
from ...data.frames import as_file
from ...data.lists import ANSWER_NAMES, read_list
from ...data.texts import as_texts, checked_count, checked_text
from ...data.writing import ENDINGS, give_back
from ...errors import InputError
from ...features.core.ragged import lists_of
from ...stacking.stored_stack import StoredStack
from ...steps.destination import check_destination
from ...steps.progress import Progress
from ...steps.threads import each
from ...steps.work import Work
from .answer_table import read_answers
from .candidates import Candidates, canonical_order, whole_questions
from .collection import RETRIEVED, Collection
from .explaining import explanations
from .task import TASK

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Answer:
    answer: str
    score: float


class Ranker:
    """Load it once to rank many questions. `answers` is a collection for `ask`, by default the training file's."""

    def __init__(self, work: str | Path = "work", answers: "str | Path | DataFrame | None" = None) -> None:
        self._stack = StoredStack.of(TASK, work)
        self._given_answers = None
        if answers is not None:
            with as_file(answers, "answers") as path:
                self._given_answers = read_list(path, ANSWER_NAMES).texts
        elif self._stack.shelf.names("collection"):
            self._given_answers = pq.read_table(self._stack.shelf.path("collection")).column(0).combine_chunks()

    @property
    def answers(self) -> pa.Array:
        if self._given_answers is None:
            raise InputError("An exported ranker holds no answers. Name a collection with --answers.")
        return self._given_answers

    def score(self, question: str, answers: Sequence[str]) -> np.ndarray:
        """Of one question's candidates, from 0 to 1. A score depends on the other candidates too."""
        texts = as_texts(answers)
        asked = pa.repeat(pa.scalar(checked_text(question, "question"), pa.large_string()), len(texts))
        rows = pa.table({"question": asked, "answer": texts, "group": np.zeros(len(texts), int)})
        return self.score_rows(rows)["score"]

    def ask(self, question: str, top: int = 10) -> list[Answer]:
        """The best of BM25's candidates, best first. None if no answer shares a word with the question."""
        asked = as_texts([checked_text(question, "question")])
        rows, _ = self._collection.retrieve(asked, max(RETRIEVED, checked_count(top)))
        scores = self.score_rows(rows)["score"]
        best = np.argsort(-scores, kind="stable")[:top]
        return [Answer(rows["answer"][row].as_py(), round(float(scores[row]), 6)) for row in best]

    def score_rows(self, rows: pa.Table, explain: bool = False) -> dict[str, np.ndarray]:
        """`score`; if asked, `explanation`; and the cross-encoder's `relevance` if it is a feature."""
        if not len(rows):
            return {"score": np.empty(0, np.float32)}
        order = canonical_order(rows)
        rows = rows.take(order)
        parts = list(each(lambda span: self._score(rows[span], explain), whole_questions(rows), cpu_count()))
        return {name: np.concatenate([part[name] for part in parts])[np.argsort(order)] for name in parts[0]}

    def _score(self, rows: pa.Table, explain: bool) -> dict[str, np.ndarray]:
        candidates = Candidates.of(rows, self._stack.files)
        features = self._stack.features(candidates)
        *_, top = self._stack.predictions(features).values()
        found = {"score": top[:, 0]}
        if "relevance" in features:
            found["relevance"] = np.asarray(features["relevance"]["score"])
        if explain:
            found["explanation"] = explanations(self._stack, features, candidates.lists)
        return found

    @cached_property
    def _collection(self) -> Collection:
        return Collection(self.answers)

    def say_what_is_lacking(self, rows: pa.Table, progress: Progress) -> None:
        trained_with = set(self._stack.shelf.description["trained_with"])
        if lacking := sorted({"position", "asker", "author"} & trained_with - set(rows.column_names)):
            progress.say(f"The ranker was trained with {', '.join(lacking)}, which this table lacks")

    def added_columns(self, rows: pa.Table, explain: bool) -> dict[str, np.ndarray]:
        """`score`, `rank` and, if asked, `explanation`."""
        found = self.score_rows(rows, explain)
        added = {"score": found["score"], "rank": ranks(found["score"], rows)}
        return added | {"explanation": found["explanation"]} if explain else added


def rank(
    file: "str | Path | DataFrame",
    *,
    work: str | Path = "work",
    out: str | Path | None = None,
    columns: str | Sequence[str | int] | None = None,
    explain: bool = False,
    progress: Progress | None = None,
) -> "DataFrame":
    """Score and rank each question's candidates.

    Gives the same rows in the same order, with `score` and `rank` added. Rank 1 is a question's best.

    Args:
        file: a table with a question and an answer in each row
        columns (QUESTION,ANSWER[,LABEL]): names, or positions from 1, where they are not obvious
        out (FILE): the table to write, as .csv or .parquet
        explain: add what moved each score most
    """
    progress = progress or Progress()
    with as_file(file, "answers") as path:
        if out:
            ours = ["score,rank", "score,rank,explanation"]
            check_destination(Path(out).absolute(), ENDINGS, [path], Work(Path(work)), replaces=ours)
        given = read_answers(path, as_flag(columns), with_labels=False)
    ranker = Ranker(work)
    progress.say(given.understood)
    ranker.say_what_is_lacking(given.rows, progress)
    return give_back(file, given.table, ranker.added_columns(given.rows, explain), out)


def ranks(scores: np.ndarray, rows: pa.Table) -> np.ndarray:
    """From 1 within each question. Equal scores go by the answers' text, never by the file's order."""
    order, groups = canonical_order(rows), rows["group"].to_numpy()
    order = order[np.lexsort((-scores[order], groups[order]))]
    return (lists_of(groups[order]).positions + 1)[np.argsort(order)]


def ask(
    question: str, *, work: str | Path = "work", top: int = 10, answers: "str | Path | DataFrame | None" = None
) -> list[Answer]:
    """Find the best answers to a question.

    Retrieves answers with BM25, and reranks them. In Python, keep a `Ranker` for many questions.

    Args:
        question: the question's text
        top (N): how many answers to give
        answers (FILE): the collection to search (default: the training file's answers)
    """
    return Ranker(work, answers).ask(question, top)
