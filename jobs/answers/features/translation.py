"""The question's likelihood given the answer, under IBM Model 1."""

import numpy as np
from scipy import sparse

from ....features.core.columns import Numbers, ratio
from ....features.core.jit import jit
from ....features.core.texts import State
from ..candidates import VIEWS, Candidates
from .matching import counts_in
from .term_tables import counted, good_pairs, read_table, table_state

ROUNDS = 3
_SMALLEST_KEPT = 0.002
# A word stands for itself with this chance, and any word is asked whatever the answer with that one.
_SELF_SHARE, _BACKGROUND_SHARE = 0.5, 0.5


def fit(candidates: Candidates, targets: np.ndarray) -> State:
    state = {}
    for view in VIEWS:
        vocabulary, questions, answers = counted(*good_pairs(candidates, targets, view))
        table = model_1(questions, answers)
        table.data[table.data < _SMALLEST_KEPT] = 0
        counts = questions.sum(axis=0) + answers.sum(axis=0) + 1
        state |= table_state(view, vocabulary, table) | {f"{view}.background": counts / (counts.sum() + 1000)}
    return state


def model_1(questions: sparse.csr_array, answers: sparse.csr_array) -> sparse.csr_array:
    """The chance of each question term given each answer term, from an even start."""
    table, by_term = sparse.csr_array(questions.T @ answers), questions.tocsc()
    table.data[:] = 1
    for _ in range(ROUNDS):
        parts = [array for part in (table, by_term, answers) for array in (part.indptr, part.indices, part.data)]
        counts = _expected_counts(*parts)
        table.data = (counts / np.bincount(table.indices, counts)[table.indices]).astype(np.float32)
    return table


def apply(state: State, candidates: Candidates) -> Numbers:
    columns: Numbers = {}
    for view in VIEWS:
        places, sums, _ = read_table(state, view, candidates)
        question, answer = candidates.sides(view)
        background, lengths = state[f"{view}.background"][places.values], np.maximum(answer.lengths, 1)[question.rows]
        chances = {
            "translated": sums,
            "likelihood": _SELF_SHARE * counts_in(question, answer) + (1 - _SELF_SHARE) * sums,
        }
        for name, chance in chances.items():
            odds = _BACKGROUND_SHARE + (1 - _BACKGROUND_SHARE) * chance / lengths / background
            columns[f"{view}_{name}"] = ratio(question.sum(np.log(odds)), question.lengths)
    return candidates.with_leads(columns, "stems_likelihood", "words_likelihood", "stems_translated")


@jit()
def _expected_counts(
    starts: np.ndarray,
    columns: np.ndarray,
    chances: np.ndarray,
    asked_starts: np.ndarray,
    asked_in: np.ndarray,
    asked_counts: np.ndarray,
    offsets: np.ndarray,
    terms: np.ndarray,
    term_counts: np.ndarray,
) -> np.ndarray:
    counts, entry = np.zeros(len(chances)), np.empty(len(starts), np.int64)
    for asked in range(len(starts) - 1):
        for i in range(starts[asked], starts[asked + 1]):
            entry[columns[i]] = i
        for k in range(asked_starts[asked], asked_starts[asked + 1]):
            pair, total = asked_in[k], 0.0
            for i in range(offsets[pair], offsets[pair + 1]):
                total += chances[entry[terms[i]]] * term_counts[i]
            for i in range(offsets[pair], offsets[pair + 1]):
                counts[entry[terms[i]]] += asked_counts[k] * chances[entry[terms[i]]] * term_counts[i] / total
    return counts
