"""A collection of answers, and BM25's candidates among them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...features.core.texts import Texts
from ...features.word_index import WordIndex
from .candidates import LONGEST_ANSWER

RETRIEVED = 15


class Collection:
    def __init__(self, answers: pa.ChunkedArray | pa.Array) -> None:
        distinct = pc.unique(answers.filter(pc.not_equal(answers, "")))
        self.answers: pa.Array = distinct.take(pc.sort_indices(distinct))
        self._index = WordIndex(Texts.of(self.answers, LONGEST_ANSWER).strings("stem"))

    def retrieve(self, questions: pa.Array, count: int) -> tuple[pa.Table, np.ndarray]:
        """Candidate rows, whose group is the question's place, and their BM25 scores."""
        found = [self._index.search(stems, count) for stems in Texts.of(questions, LONGEST_ANSWER).strings("stem")]
        groups = np.repeat(np.arange(len(found)), [len(keys) for keys, _ in found])
        keys, scores = (
            np.concatenate([np.array(hits[part], kind) for hits in found]) for part, kind in enumerate("qd")
        )
        order = np.lexsort((keys, groups))
        rows = {"question": questions.take(groups), "answer": self.answers.take(keys[order]), "group": groups}
        return pa.table(rows), scores[order]

    def judged(self, best: pa.Table) -> tuple[pa.Table, np.ndarray, np.ndarray]:
        """For rows of a question and its best answer: the candidates, their labels and their BM25 scores.

        Questions whose answer is not retrieved are left out, since no reranking could help them.
        """
        questions = pc.unique(best["question"])
        questions = questions.take(pc.sort_indices(questions))
        rows, scores = self.retrieve(questions, RETRIEVED)

        def keys(table: pa.Table) -> np.ndarray:
            asked, answered = pc.index_in(table["question"], questions), pc.index_in(table["answer"], self.answers)
            return asked.to_numpy().astype(np.int64) * (len(self.answers) + 1) + answered.fill_null(-1).to_numpy()

        labels, groups = np.isin(keys(rows), keys(best)), rows["group"].to_numpy()
        kept = np.isin(groups, groups[labels])
        return rows.filter(kept), labels[kept].astype(np.float64), scores[kept]
