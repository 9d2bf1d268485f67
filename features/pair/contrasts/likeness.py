"""How two different words stand to each other: one word misspelt, alike in meaning, or opposite."""

import unicodedata
from functools import lru_cache

from rapidfuzz.distance import OSA

from . import vocabulary
from .dictionary import dictionary, stem
from .words import Role, Word

_OPPOSITE_PREFIXES = [
    *(("", prefix) for prefix in vocabulary.REVERSING_PREFIXES.split()),
    *(tuple(pair.split("/")) for pair in vocabulary.OPPOSITE_PREFIXES.split()),
]
_TROUBLE = {stem(word) for word in vocabulary.TROUBLE.split()}
_SHORTEST_ROOT = 3
_LONGEST_WORD = 40


def stems_of(word: Word) -> tuple[str, ...]:
    """Two for an irregular form, as "left" is also a form of "leave"."""
    base = dictionary().base_forms.get(word.spelling)
    return (word.key, base) if base else (word.key,)


def tells_of_trouble(word: Word) -> bool:
    return not _TROUBLE.isdisjoint(stems_of(word))


def are_opposite(one: Word, other: Word) -> bool:
    if _reverses(one.spelling, other.spelling) or _reverses(other.spelling, one.spelling):
        return True
    return one.key != other.key and dictionary().opposite.holds(stems_of(one), stems_of(other))


@lru_cache(maxsize=1 << 14)
def _reverses(plain: str, reverse: str) -> bool:
    if reverse.endswith("less") and len(reverse) > 6 and not plain.endswith("less"):
        return stem(reverse.removesuffix("less")) == stem(plain.removesuffix("ful"))
    for before, instead in _OPPOSITE_PREFIXES:
        if reverse.startswith(instead) and plain.startswith(before):
            root = plain.removeprefix(before)
            if len(root) >= _SHORTEST_ROOT and stem(root) == stem(reverse.removeprefix(instead)):
                return True
    return False


def are_alike(one: Word, other: Word) -> bool:
    known, some, others = dictionary(), stems_of(one), stems_of(other)
    if not set(some).isdisjoint(others):
        return True
    if one.key in known.rivals and other.key in known.rivals:
        return known.alike.is_added(some, others)
    return known.alike.holds(some, others)


def is_misspelt(one: Word, other: Word) -> bool:
    """Whether these are one word. Two words that both exist are not, however close: Austria and Australia."""
    first, second = _unaccented(one.spelling), _unaccented(other.spelling)
    if first == second:
        return True
    exist = _exists(one) + _exists(other)
    shorter, longer = sorted((len(first), len(second)))
    if exist == 2 or shorter < 2 or longer > _LONGEST_WORD:
        return False
    edits = OSA.distance(first, second, score_cutoff=2)
    if edits == 1 and longer > 2 and sorted(first) == sorted(second):
        return True
    # Short names and abbreviations are often one letter apart.
    is_doubtful = not exist or (one.has_capital and other.has_capital)
    if edits == 1:
        return longer >= (5 if is_doubtful else 3)
    return edits == 2 and shorter >= (7 if is_doubtful else 5) and first[0] == second[0]


def _exists(word: Word) -> bool:
    return word.role is not Role.TERM or word.key in dictionary().known or word.spelling in dictionary().base_forms


def _unaccented(spelling: str) -> str:
    if spelling.isascii():
        return spelling
    return "".join(letter for letter in unicodedata.normalize("NFD", spelling) if not unicodedata.combining(letter))
