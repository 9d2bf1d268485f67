"""How two different words stand to each other: one word misspelt, alike in meaning, or opposite."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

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


class Entry(NamedTuple):
    """What is known of a word. A relation between two words may be listed under either of them."""

    stems: frozenset[str]
    """Two for an irregular form, as "left" is also a form of "leave"."""
    alike: frozenset[str]
    opposite: frozenset[str]
    unaccented: str
    exists: bool
    rival: str | None
    """All its names, if it is on the list of things that exclude each other."""
    has_capital: bool


@lru_cache(maxsize=1 << 15)
def entry_of(word: Word) -> Entry:
    known = dictionary()
    stems = frozenset((word.key, known.base_forms.get(word.spelling, word.key)))
    letters = unicodedata.normalize("NFD", word.spelling)
    return Entry(
        stems,
        known.alike.to(stems) | stems,
        (known.opposite.to(stems) | _reversed_by_affix(word.spelling)) - stems,
        "".join(letter for letter in letters if not unicodedata.combining(letter)),
        word.role is not Role.TERM or not stems.isdisjoint(known.known),
        known.rivals.get(word.key),
        word.has_capital,
    )


def _reversed_by_affix(spelling: str) -> set[str]:
    """Stems that this word reverses, if they exist: "lock" for "unlock", and "encrypt" for "decrypt"."""
    reversed_words = [
        before + spelling.removeprefix(instead)
        for before, instead in _OPPOSITE_PREFIXES
        if spelling.startswith(instead) and len(spelling) - len(instead) >= _SHORTEST_ROOT
    ]
    if spelling.endswith("less") and len(root := spelling.removesuffix("less")) >= _SHORTEST_ROOT:
        reversed_words.append(root)
    return set(map(stem, reversed_words))


def tells_of_trouble(word: Word) -> bool:
    return not _TROUBLE.isdisjoint(entry_of(word).stems)


def are_opposite(one: Entry, other: Entry) -> bool:
    return not (one.opposite.isdisjoint(other.stems) and other.opposite.isdisjoint(one.stems))


def are_alike(one: Entry, other: Entry) -> bool:
    if one.rival and other.rival:
        return one.rival == other.rival
    return not (one.alike.isdisjoint(other.stems) and other.alike.isdisjoint(one.stems))


def is_misspelt(one: Entry, other: Entry) -> bool:
    """Whether these are one word. Two words that both exist are not, however close: Austria and Australia."""
    first, second = one.unaccented, other.unaccented
    if first == second:
        return True
    if one.exists and other.exists:
        return False
    shorter, longer = sorted((len(first), len(second)))
    if shorter < 2 or longer > _LONGEST_WORD:
        return False
    edits = OSA.distance(first, second, score_cutoff=2)
    if edits == 1 and longer > 2 and sorted(first) == sorted(second):
        return True
    # Maria is not Mario, nor jsmith asmith.
    differs_at_end = first[: longer - 1] == second[: longer - 1]
    if (one.has_capital and other.has_capital and differs_at_end) or (
        not (one.exists or other.exists) and first[0] != second[0]
    ):
        return False
    # Short names and abbreviations are often one letter apart.
    is_doubtful = not (one.exists or other.exists) or (one.has_capital and other.has_capital)
    if edits == 1:
        return longer >= (5 if is_doubtful else 3)
    return edits == 2 and shorter >= (7 if is_doubtful else 5) and first[0] == second[0]
