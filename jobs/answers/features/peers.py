"""How much an answer agrees with the question's other candidates."""

import numpy as np
from scipy import sparse

from ....features.core.columns import Numbers, ratio
from ....features.core.terms import fit_idf, idf_of
from ....features.core.texts import State
from ..candidates import Candidates


def fit(candidates: Candidates) -> State:
    return {"idf": fit_idf([candidates.terms["stems"]])}


def apply(state: State, candidates: Candidates) -> Numbers:
    lists, (question, answer) = candidates.lists, candidates.sides("stems")
    # A column for each term of each question's list, so that lists do not meet.
    keys = [side.values + lists.rows[side.rows].astype(np.uint64) for side in (answer, question)]
    terms, places = np.unique(keys[0], return_inverse=True)
    entries = idf_of(answer, state["idf"]).astype(np.float64), (answer.rows, places)
    vectors = sparse.csr_array(entries, shape=(len(candidates), len(terms)))
    rows = np.repeat(np.arange(len(candidates)), np.diff(vectors.indptr))

    def by_row(values: np.ndarray) -> np.ndarray:
        return np.bincount(rows, values, len(candidates))

    units = vectors.data / np.sqrt(by_row(vectors.data**2))[rows]
    of_others = np.bincount(vectors.indices, units)[vectors.indices] - units
    is_echoed = np.bincount(vectors.indices)[vectors.indices] > 1
    is_new, others = ~np.isin(terms, keys[1])[vectors.indices], lists.lengths[lists.rows] - 1
    columns = {
        "mean_cosine": ratio(by_row(units * of_others), others),
        "mean_cosine_of_new_terms": ratio(by_row(units * of_others * is_new), others),
        "echoed_share": by_row(units**2 * is_echoed),
        "echoed_new_terms": by_row(is_echoed & is_new),
    }
    return candidates.with_leads(columns, "mean_cosine", "mean_cosine_of_new_terms") | {"candidates": others + 1}
