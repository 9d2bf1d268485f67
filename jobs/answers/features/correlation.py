"""PMI and chi-squared between the question's terms and the answer's."""

import numpy as np
from scipy import sparse

from ....features.core.columns import Numbers, ratio
from ....features.core.ragged import Ragged
from ....features.core.texts import State
from ....models.learner import nested, under
from ..candidates import VIEWS, Candidates
from .term_tables import counted, good_pairs, read_table, table_state

_FEWEST_TOGETHER = 2


def fit(candidates: Candidates, targets: np.ndarray) -> State:
    return state_of({view: good_pairs(candidates, targets, view) for view in VIEWS})


def associations(questions: sparse.csr_array, answers: sparse.csr_array) -> dict[str, sparse.csr_array]:
    """Of terms that meet more often than by chance. Chi-squared is divided by the texts, so any number compare."""
    questions, answers = ((side > 0).astype(np.float64) for side in (questions, answers))
    together = sparse.coo_array(questions.T @ answers)
    kept, count = together.data >= _FEWEST_TOGETHER, max(questions.shape[0], 1)
    rows, columns, both = together.row[kept], together.col[kept], together.data[kept] / count
    asked, answered = questions.sum(axis=0)[rows] / count, answers.sum(axis=0)[columns] / count
    excess = np.maximum(both - asked * answered, 0)
    values = {
        "pmi": np.log1p(excess / (asked * answered)),
        "chi_squared": np.nan_to_num(ratio(excess**2, asked * answered * (1 - asked) * (1 - answered))),
    }
    return {name: sparse.csr_array((found, (rows, columns)), shape=together.shape) for name, found in values.items()}


def apply(state: State, candidates: Candidates) -> Numbers:
    columns: Numbers = {}
    for view in VIEWS:
        lengths = candidates.terms[view].lengths[candidates.answer]
        for name in ("pmi", "chi_squared"):
            question, sums, maxima = read_table(under(name, state), view, candidates)
            columns[f"{view}_{name}_max"] = question.holding(maxima).reduce(np.maximum, 0)
            columns[f"{view}_{name}_best_mean"] = ratio(question.sum(maxima), question.lengths)
            columns[f"{view}_{name}_mean"] = ratio(question.sum(sums), question.lengths * lengths)
    return candidates.with_leads(columns, "stems_pmi_mean", "stems_pmi_best_mean")


def state_of(pairs: dict[str, tuple[Ragged, Ragged]]) -> State:
    state = {}
    for view, sides in pairs.items():
        vocabulary, *counts = counted(*sides)
        for name, table in associations(*counts).items():
            state |= nested(name, table_state(view, vocabulary, table))
    return state
