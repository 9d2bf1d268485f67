"""The rules that say in which ways two near copies contrast."""

import re
from functools import lru_cache

import numpy as np
import pyarrow as pa

from . import vocabulary
from .dictionary import dictionary
from .difference import Difference, Side, difference_of
from .direction import is_reversed
from .kinds import Contrast
from .likeness import tells_of_trouble
from .words import Role, Word, words_of

NO_NEAR_COPY = -1
# More numbers than this differ between two logs of one fault than between two orders or two doses.
_MOST_NUMBERS = 6
_LONG_TEXT = 30
_MOST_OTHER_TERMS = 4
_LONGEST_NAME = 3
_EDITIONS = set(vocabulary.EDITIONS.split())
_OPPOSED = [pair.split("/") for pair in vocabulary.OPPOSITE_PARTICLES.split()]
_PARTICLES: dict[str, str] = {one: other for pair in _OPPOSED for one, other in (pair, pair[::-1])}
_SLIGHT = set(vocabulary.SLIGHT_FILLERS.split())
_IDENTIFIER = re.compile(r"[a-z]{2}[A-Z]|[a-z]_[a-z]|[a-z]-[a-z]\b")
_SENTENCE_ENDS = ("", ".", "?", "!", ":")


def contrasts(first: pa.Array, second: pa.Array) -> np.ndarray:
    """For each pair of whole texts, the sum of its kinds of `Contrast`. 0 if it has none, or is no near copy."""
    return np.maximum(compare(first, second), 0).astype(np.uint8)


def compare(first: pa.Array, second: pa.Array) -> np.ndarray:
    """As `contrasts`, but `NO_NEAR_COPY` where the texts differ too much for any rule to apply."""
    # A query is paired with each of its matches, and is read once.
    read = lru_cache(maxsize=256)(words_of)
    found = np.zeros(len(first), np.int16)
    for row, pair in enumerate(zip(first.to_pylist(), second.to_pylist(), strict=True)):
        # Sorting the two texts makes the answer the same in either order.
        one, other = sorted(text or "" for text in pair)
        if one.lower() != other.lower():
            found[row] = _kinds(difference_of(read(one), read(other)))
            if found[row] <= 0 and _swaps_identifiers(one.split(), other.split()):
                found[row] = Contrast.NAME.value
    return found


def _swaps_identifiers(first: list[str], second: list[str]) -> bool:
    """Whether one identifier stands in another's place, as minWidth and maxWidth, or web-a and web-b."""
    if len(first) != len(second):
        return False
    changed = [pair for pair in zip(first, second, strict=True) if pair[0].lower() != pair[1].lower()]
    if len(changed) != 1 or not all(map(_IDENTIFIER.search, changed[0])):
        return False
    one, other = (sorted(filter(str.isalnum, piece.lower())) for piece in changed[0])
    return one != other


def _kinds(difference: Difference | None) -> int:
    if difference is None:
        return NO_NEAR_COPY
    first, second = difference.first, difference.second
    terms = first.left(Role.TERM), second.left(Role.TERM)
    names = _names(first), _names(second)
    other_terms = max(len(terms[0]), len(terms[1]))
    allowed = min(_MOST_OTHER_TERMS, (difference.shared + 1) // 2)
    swaps_names = all(names) and difference.shared > 0
    if swaps_names:
        other_terms = max(len(terms[side]) - min(len(names[side]), _LONGEST_NAME) for side in (0, 1))
    swaps_terms = _swaps_terms(difference, *terms)
    if (other_terms > allowed and not swaps_terms) or _are_logs(difference):
        return NO_NEAR_COPY

    is_bare = not any(terms)
    kinds = _polarity(difference, *terms)
    if _differ_in(Role.NUMBER, first, second, is_bare) or _differ_in_unit(first, second):
        kinds |= Contrast.NUMBER.value
    if _differ_in(Role.SYMBOL, first, second, is_bare):
        kinds |= Contrast.SYMBOL.value
    adds_edition = _adds_edition(first, second) or _adds_edition(second, first)
    if swaps_names or adds_edition:
        kinds |= Contrast.NAME.value
    elif swaps_terms:
        kinds |= Contrast.TERM.value
    if is_reversed(first, second):
        kinds |= Contrast.DIRECTION.value
    if kinds and _is_reworded(difference, 0 if adds_edition or kinds & Contrast.TERM.value else other_terms):
        kinds |= Contrast.REWORDED.value
    return kinds


def _is_reworded(difference: Difference, other_terms: int) -> bool:
    fillers = [side.words[place] for side in (difference.first, difference.second) for place in side.fillers]
    return bool(other_terms or difference.rewordings) or sum(word.key not in _SLIGHT for word in fillers) > 1


def _are_logs(difference: Difference) -> bool:
    if difference.shared < _LONG_TEXT:
        return False
    sides = difference.first, difference.second
    return any(len({word.key for word in side.left(Role.NUMBER)}) > _MOST_NUMBERS for side in sides)


def _polarity(difference: Difference, first_terms: list[Word], second_terms: list[Word]) -> int:
    """A negation and an opposite undo each other: "not safe" is "unsafe"."""
    first, second = difference.first, difference.second
    has_opposite = difference.opposites or _has_opposite_particles(first, second)
    first_negations, second_negations = first.left(Role.NEGATION), second.left(Role.NEGATION)
    if not first_negations and not second_negations:
        return Contrast.OPPOSITE.value if has_opposite else 0
    # With other words on both sides, one of them may carry the negation: "did not arrive" and "is still on its way".
    if has_opposite or (first_terms and second_terms) or max(len(first_terms), len(second_terms)) > 2:
        return 0
    plain = second if first_negations else first
    reworded = [plain.words[place] for place in plain.changed]
    if first_terms or second_terms:
        reworded = plain.words if len(plain.words) < _LONG_TEXT else reworded
    return 0 if any(map(tells_of_trouble, reworded)) else Contrast.NEGATION.value


def _has_opposite_particles(first: Side, second: Side) -> bool:
    """As in "turn the light on" and "turn the light off"."""
    others = {(second.key_before(place), second.words[place].spelling) for place in second.fillers + second.unmatched}
    for place in first.fillers + first.unmatched:
        opposite = _PARTICLES.get(first.words[place].spelling)
        if opposite and (first.key_before(place), opposite) in others:
            return True
    return False


def _differ_in(role: str, first: Side, second: Side, is_bare: bool) -> bool:
    """A number or symbol counts against another one, or alone if the texts differ in no term."""
    some, others = first.left(role), second.left(role)
    if some and others:
        return True
    # "3 days and 3 nights" has no number that "3 days" lacks.
    if role is Role.NUMBER and {word.key for word in some + others} <= _keys(second if some else first):
        return False
    is_all = len(some + others) == len(first.unmatched + second.unmatched)
    return is_bare and is_all and any(not word.is_weak for word in some + others)


def _keys(side: Side) -> set[str]:
    return {side.words[place].key for place in side.changed}


def _differ_in_unit(first: Side, second: Side) -> bool:
    return bool(first.left(Role.UNIT) and second.left(Role.UNIT))


def _names(side: Side) -> list[Word]:
    names = []
    for place in side.unmatched:
        word = side.words[place]
        has_own_capital = word.has_capital and side.key_before(place) not in _SENTENCE_ENDS
        if word.role is Role.TERM and (has_own_capital or word.key in dictionary().names):
            names.append(word)
    return names


def _adds_edition(side: Side, other: Side) -> bool:
    """As "iPhone 15 Pro" does to "iPhone 15"."""
    return (
        not other.unmatched
        and bool(side.unmatched)
        and all(side.words[place].spelling in _EDITIONS for place in side.unmatched)
    )


def _swaps_terms(difference: Difference, first_terms: list[Word], second_terms: list[Word]) -> bool:
    """Whether one short phrase stands in another's place, in texts that are not otherwise reworded."""
    if not (first_terms and second_terms) or difference.rewordings:
        return False
    if max(len(first_terms), len(second_terms)) > 2:
        return False
    is_in_place = max(len(difference.first.changed), len(difference.second.changed)) <= 3
    if is_in_place:
        return len(difference.first.words) > len(difference.first.changed)
    if len(first_terms) > 1 or len(second_terms) > 1:
        return False
    return _neighbours(difference.first, first_terms[0]) == _neighbours(difference.second, second_terms[0])


def _neighbours(side: Side, word: Word) -> tuple[str | None, str | None]:
    """The keys before and after an unmatched word, fillers aside."""
    place = next(place for place in side.unmatched if side.words[place] is word)
    before, after = (
        next((near.key for near in words if near.role is not Role.FILLER), None)
        for words in (reversed(side.words[:place]), side.words[place + 1 :])
    )
    return before, after
