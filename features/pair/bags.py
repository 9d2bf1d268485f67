"""Sparse bags: the words and bigrams that are shared, those that differ, and which word replaces which."""

from ...steps.row_tables import Columns
from ..core.hashed_bags import hashed_bags
from ..core.ragged import Ragged
from ..core.terms import shared_terms
from ..core.texts import State, TextPairs

_MOST_REPLACED = 4


def apply(state: State, pairs: TextPairs) -> Columns:
    words = [side.tokens("stem") for side in pairs]
    parts: list[list[Ragged]] = []
    for first, second in (words, [side.tokens("clean").ngrams(2) for side in pairs]):
        in_second, in_first = shared_terms(first, second)
        parts += [[first.where(in_second)], [first.where(~in_second), second.where(~in_first)]]

    content = [side.content("stem") for side in pairs]
    rests = [side.where(~both) for side, both in zip(content, shared_terms(*content), strict=True)]
    parts.append([_crossed(*(rest.where(rest.lengths[rest.rows] <= _MOST_REPLACED) for rest in rests))])
    # A word that one text merely adds means something else than one that replaces another.
    parts.append([rest.where(other.lengths[rest.rows] == 0) for rest, other in (rests, rests[::-1])])
    parts += [[_crossed(*(cut(side, 1) for side in words))] for cut in (Ragged.head, Ragged.tail)]
    return {"terms": hashed_bags(parts)}


def _crossed(first: Ragged, second: Ragged) -> Ragged:
    """Each term of one side with each of the other's, in either order."""
    partners = second.take(first.rows)
    return Ragged(partners.values + first.values[partners.rows], partners.offsets[first.offsets])
