"""What is left of two texts when all that they say alike is struck out."""

from collections.abc import Callable
from dataclasses import dataclass

from .likeness import Entry, are_alike, are_opposite, entry_of, is_misspelt
from .words import Role, Word

# Texts with more unmatched words than this on one side are no near copies. It bounds the work on each pair.
_MOST_UNMATCHED = 16
_LONGEST_COMPOUND = 4
_WORDED = (Role.TERM, Role.UNIT)


class Side:
    """One text of a pair, with the places of the words that the other text lacks."""

    def __init__(self, words: list[Word], keys: list[str], other_keys: list[str], start: int, end: int) -> None:
        """The texts are known to agree in their first `start` and their last `end` words."""
        self.words = words
        self.changed = range(start, len(words) - end)
        self.unmatched: list[int] = []
        self.fillers: list[int] = []
        spare: dict[str, int] = {}
        for key in other_keys[start : len(other_keys) - end]:
            spare[key] = spare.get(key, 0) + 1
        for place in self.changed:
            if spare.get(keys[place]):
                spare[keys[place]] -= 1
            elif words[place].role is Role.FILLER:
                self.fillers.append(place)
            else:
                self.unmatched.append(place)

    def left(self, role: str) -> list[Word]:
        return [self.words[place] for place in self.unmatched if self.words[place].role is role]

    def key_before(self, place: int) -> str:
        return self.words[place - 1].key if place else ""


@dataclass
class Difference:
    first: Side
    second: Side
    shared: int
    """How many words the texts share, fillers aside."""
    opposites: int
    rewordings: int


def difference_of(first: list[Word], second: list[Word]) -> Difference | None:
    """None if the texts are no near copies."""
    if not (first and second):
        return None
    first_keys, second_keys = [word.key for word in first], [word.key for word in second]
    start = shared_start(first_keys, second_keys)
    end = shared_start(first_keys[start:][::-1], second_keys[start:][::-1])
    one, other = Side(first, first_keys, second_keys, start, end), Side(second, second_keys, first_keys, start, end)
    identical = sum(word.role is not Role.FILLER for word in first) - len(one.unmatched)
    if max(len(one.unmatched), len(other.unmatched)) > min(_MOST_UNMATCHED, identical + 3):
        return None
    if not (one.unmatched or other.unmatched):
        return Difference(one, other, identical, 0, 0)
    respellings = _strike_compounds(one, other) + _strike_compounds(other, one)
    opposites = _strike_pairs(one, other, are_opposite)
    respellings += _strike_pairs(one, other, is_misspelt)
    rewordings = _strike_pairs(one, other, are_alike)
    _strike_misspelt_fillers(one, other)
    _strike_misspelt_fillers(other, one)
    return Difference(one, other, identical + respellings + rewordings, opposites, rewordings)


def shared_start(first: list[str], second: list[str]) -> int:
    for place, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return place
    return min(len(first), len(second))


def _terms(side: Side) -> list[int]:
    return [place for place in side.unmatched if side.words[place].role in _WORDED]


def _strike_pairs(one: Side, other: Side, match: Callable[[Entry, Entry], bool]) -> int:
    struck = 0
    others = {place: entry_of(other.words[place]) for place in _terms(other)}
    for place in _terms(one):
        entry = entry_of(one.words[place])
        for other_place, other_entry in others.items():
            # Two units are never struck: a dictionary has "week" and "month" alike.
            if match(entry, other_entry) and Role.TERM in (one.words[place].role, other.words[other_place].role):
                one.unmatched.remove(place)
                other.unmatched.remove(other_place)
                del others[other_place]
                struck += 1
                break
    return struck


def _strike_compounds(whole: Side, parted: Side) -> int:
    """Strikes a word that the other text writes in parts or in full: "wifi" and "Wi-Fi", "ML" and its two words."""
    struck = 0
    # A compound may begin with fillers, as "in front" does.
    starts = sorted({place - back for place in parted.unmatched for back in (0, 1) if place >= back})
    first_letters = {parted.words[start].spelling[0] for start in starts}
    for place in _terms(whole):
        spelling = whole.words[place].spelling
        if spelling[0] in first_letters and (parts := _parts_of(spelling, parted, starts)):
            whole.unmatched.remove(place)
            parted.unmatched = [other for other in parted.unmatched if other not in parts]
            struck += 1
    return struck


def _parts_of(spelling: str, side: Side, starts: list[int]) -> range | None:
    for start in starts:
        if side.words[start].spelling[0] != spelling[0]:
            continue
        joined = initials = ""
        for stop, word in enumerate(side.words[start : start + 2 * _LONGEST_COMPOUND], start + 1):
            if word.spelling.isalnum():
                joined += word.spelling
                initials += "" if word.spelling in ("of", "and", "the") else word.spelling[0]
            if stop > start + 1 and len(spelling) > 1 and spelling.rstrip("s") in (joined.rstrip("s"), initials):
                return range(start, stop)
    return None


def _strike_misspelt_fillers(side: Side, other: Side) -> None:
    """Strikes "teh" against "the", and "nto" against "not"."""
    negations = [place for place in other.unmatched if other.words[place].role is Role.NEGATION]
    for place in _terms(side):
        entry = entry_of(side.words[place])
        if entry.exists:
            continue
        for other_place in negations + other.fillers[:_MOST_UNMATCHED]:
            if is_misspelt(entry, entry_of(other.words[other_place])):
                side.unmatched.remove(place)
                other.unmatched = [kept for kept in other.unmatched if kept != other_place]
                break
