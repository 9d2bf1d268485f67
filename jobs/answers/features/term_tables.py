"""A sparse table of a value for each question term and answer term, and reading it for pairs of texts."""

import numpy as np
from scipy import sparse

from ....features.core.jit import jit
from ....features.core.ragged import Ragged, look_up
from ....features.core.sampling import sample_rows
from ....features.core.texts import State
from ..candidates import Candidates

# Each pair of texts links all of one's terms to all of the other's. This bounds a fit's time and memory.
_MOST_LINKS = 20_000_000


def good_pairs(candidates: Candidates, targets: np.ndarray, view: str) -> tuple[Ragged, Ragged]:
    """The terms of the rows that are known to hold a good answer."""
    rows, terms = np.flatnonzero(targets > 0.5), candidates.terms[view]
    return within_limit(terms.take(candidates.question[rows]), terms.take(candidates.answer[rows]))


def within_limit(questions: Ragged, answers: Ragged) -> tuple[Ragged, Ragged]:
    links = max(1, int(questions.lengths @ answers.lengths))
    rows = sample_rows(len(questions), max(1, len(questions) * _MOST_LINKS // links))
    return questions.take(rows), answers.take(rows)


def counted(questions: Ragged, answers: Ragged) -> tuple[np.ndarray, sparse.csr_array, sparse.csr_array]:
    """The vocabulary, and how often each text has each term."""
    vocabulary, places = np.unique(np.r_[questions.values, answers.values], return_inverse=True)
    sides = []
    for side, columns in zip((questions, answers), np.split(places, [len(questions.values)]), strict=True):
        entries = np.ones(len(columns), np.float32), (side.rows, columns)
        sides.append(sparse.csr_array(entries, shape=(len(side), len(vocabulary) + 1)))
    return vocabulary, sides[0], sides[1]


def table_state(view: str, vocabulary: np.ndarray, table: sparse.csr_array) -> State:
    """The table has a row for each question term."""
    table.eliminate_zeros()
    table.sort_indices()
    parts = {"offsets": table.indptr.astype(np.int64), "columns": table.indices.astype(np.int32)}
    parts |= {"vocabulary": vocabulary, "values": table.data.astype(np.float32)}
    return {f"{view}.{name}": array for name, array in parts.items()}


def read_table(state: State, view: str, candidates: Candidates) -> tuple[Ragged, np.ndarray, np.ndarray]:
    """Each row's question terms as places in the vocabulary; and their sums and maxima over its answer's terms."""
    terms = candidates.terms[view]
    places = terms.holding(look_up(state[f"{view}.vocabulary"], terms.values))
    question = places.take(candidates.question)
    starts, columns, values = (state[f"{view}.{name}"] for name in ("offsets", "columns", "values"))
    found = _read(starts, columns, values, places.values, places.offsets, candidates.question, candidates.answer)
    return question, found[0], found[1]


@jit()
def _read(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    terms: np.ndarray,
    offsets: np.ndarray,
    questions: np.ndarray,
    answers: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    bounds = np.cumsum(offsets[questions + 1] - offsets[questions])
    sums, maxima = np.zeros(bounds[-1], np.float32), np.zeros(bounds[-1], np.float32)
    # One question term's row, spread out. The last entry serves unknown terms.
    spread = np.zeros(len(starts), np.float32)
    first = 0
    while first < len(questions):
        last = first
        while last < len(questions) and questions[last] == questions[first]:
            last += 1
        asked = terms[offsets[questions[first]] : offsets[questions[first] + 1]]
        for place in range(len(asked)):
            if asked[place] < 0:
                continue
            own = slice(starts[asked[place]], starts[asked[place] + 1])
            spread[columns[own]] = values[own]
            for row in range(first, last):
                total = highest = np.float32(0)
                for term in terms[offsets[answers[row]] : offsets[answers[row] + 1]]:
                    total, highest = total + spread[term], max(highest, spread[term])
                sums[bounds[row] - len(asked) + place], maxima[bounds[row] - len(asked) + place] = total, highest
            spread[columns[own]] = 0
        first = last
    return sums, maxima
