"""How many of the question's terms the answer has, in what order, how close together and how early."""

import numpy as np

from ....features.core.columns import Numbers, ratio
from ....features.core.jit import jit
from ....features.core.ragged import Ragged
from ....features.core.terms import compare
from ....features.core.texts import State, Texts
from ..candidates import VIEWS, Candidates, is_word
from .matching import first_places

_MEASURES = ("same_order", "span", "in_one_sentence", "in_first_sentence", "first_match", "matches")


def apply(state: State, candidates: Candidates) -> Numbers:
    columns: Numbers = {}
    for view, sentences in zip(VIEWS, _sentences(candidates.texts), strict=True):
        question, answer = candidates.sides(view)
        found = _measure(first_places(question, answer), sentences.take(candidates.answer).values, answer.offsets)
        own, distinct = dict(zip(_MEASURES, found.T, strict=True)), compare(question, answer).distinct
        own |= {"overall": distinct.shared, "informativeness": distinct.second - distinct.shared}
        for name in ("same_order", "in_one_sentence", "in_first_sentence", "overall"):
            own[f"{name}_share"] = ratio(own[name], distinct.first)
        for name in ("span", "first_match", "matches"):
            own[f"{name}_share"] = ratio(own[name], answer.lengths)
        columns |= {f"{view}_{name}": values for name, values in own.items()}
    leading = ("overall_share", "in_one_sentence_share", "in_first_sentence_share")
    return candidates.with_leads(columns, *(f"stems_{name}" for name in leading), "words_same_order_share")


def _sentences(texts: Texts) -> tuple[Ragged, Ragged, Ragged]:
    """For each view, the number of each term's sentence in its text."""
    tokens = texts.tokens("clean")
    ends = np.r_[0, np.cumsum(tokens.among(". ? ! 。 ؟"))]
    numbers = tokens.holding(ends[:-1] - ends[tokens.offsets[:-1]][tokens.rows]).where(is_word(texts))
    not_last = numbers.positions < numbers.lengths[numbers.rows] - 1
    return numbers, numbers.where(~texts.stop_words("stem")), numbers.where(not_last)


@jit()
def _measure(places: np.ndarray, sentences: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """`places` gives each answer term's place in the question."""
    found = np.zeros((len(offsets) - 1, 6))
    for row in range(len(found)):
        matched = np.flatnonzero(places[offsets[row] : offsets[row + 1]] >= 0)
        if not len(matched):
            found[row, 4] = offsets[row + 1] - offsets[row]
            continue
        asked, within = places[offsets[row] + matched], sentences[offsets[row] + matched]
        # The lowest place at which a rising run of each length ends.
        ends, longest = np.empty(len(asked), np.int64), 0
        last_seen, current, count = np.full(asked.max() + 1, -1), -1, 0
        for place, sentence in zip(asked, within):  # noqa: B905  (numba has no `strict`)
            length = np.searchsorted(ends[:longest], place)
            ends[length], longest = place, max(longest, length + 1)
            count = (count if sentence == current else 0) + (last_seen[place] != sentence)
            last_seen[place] = current = sentence
            found[row, 2] = max(found[row, 2], count)
            if sentence == 0:
                found[row, 3] = count
        found[row, 0], found[row, 1] = longest, matched[-1] - matched[0] + 1
        found[row, 4], found[row, 5] = matched[0], len(matched)
    return found
