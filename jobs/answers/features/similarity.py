"""BM25 and TF-IDF."""

import numpy as np

from ....features.core.columns import Numbers, ratio
from ....features.core.ragged import Ragged
from ....features.core.terms import compare, fit_idf, idf_of
from ....features.core.texts import State
from ..candidates import VIEWS, Candidates
from .matching import counts_in

_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75
_OPENINGS = (8, 24)


def fit(candidates: Candidates) -> State:
    state = {}
    for view in VIEWS:
        answers = candidates.terms[view].take(np.unique(candidates.answer))
        state |= {view: fit_idf([answers]), f"{view}_length": np.array([max(answers.lengths.mean(), 1)])}
    return state


def apply(state: State, candidates: Candidates) -> Numbers:
    columns: Numbers = {}
    for view in VIEWS:
        question, answer = candidates.sides(view)
        # The table's weights have 1 added, which BM25's have not.
        weights = idf_of(question, state[view]) - 1
        score = bm25(question, answer, weights, state[f"{view}_length"][0])
        columns[f"{view}_bm25"], columns[f"{view}_bm25_share"] = score, ratio(score, question.sum(weights))
        columns[f"{view}_tfidf"] = compare(question, answer, idf=state[view]).tfidf.cosine()
        is_lacking = counts_in(question, answer) == 0
        columns[f"{view}_idf_lacking"] = ratio(question.sum(weights * is_lacking), question.sum(weights))
        columns[f"{view}_rarest_lacking"] = question.holding(weights * is_lacking).reduce(np.maximum, 0)
    question, answer = candidates.sides("stems")
    weights = idf_of(question, state["stems"]) - 1
    # An answer to this very question tends to begin with its words.
    for count in _OPENINGS:
        score = bm25(question, answer.head(count), weights, count)
        columns[f"opening_{count}"] = ratio(score, question.sum(weights))
    # Terms that it is about, as against terms that it mentions.
    counts = counts_in(question, answer)
    columns["repeated_share"] = ratio(question.sum(weights * (counts > 1)), question.sum(weights))
    columns["rarest_count"] = question.holding(weights * np.log1p(counts)).reduce(np.maximum, 0)
    columns = candidates.with_leads(columns, *(f"opening_{count}" for count in _OPENINGS))
    return candidates.with_leads(columns, "stems_bm25_share", "stems_tfidf", "stems_idf_lacking", "bigrams_bm25_share")


def bm25(question: Ragged, answer: Ragged, weights: np.ndarray, usual_length: float) -> np.ndarray:
    """In Lucene's form. `weights` are the IDF of each of the question's terms."""
    counts = counts_in(question, answer)
    damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * answer.lengths / usual_length)
    return question.sum(weights * counts / (counts + damping[question.rows]))
