"""Whether two texts give the same words opposite parts: "from Oslo to Lisbon" and "from Lisbon to Oslo"."""

from . import vocabulary
from .difference import Side, shared_start
from .words import Role, Word

_ARTICLES = set(vocabulary.ARTICLES.split()) - {"a"}
_SYMMETRIC = set(vocabulary.SYMMETRIC.split())
_SOURCES, _TARGETS = set(vocabulary.SOURCES.split()), set(vocabulary.TARGETS.split())
_ONE_WAY, _UNSPACED_ONE_WAY = set(vocabulary.ONE_WAY.split()), set(vocabulary.UNSPACED_ONE_WAY.split())
_LINKS = _ONE_WAY | _SOURCES
# In words: the most that one phrase holds, and the longest stretch that is searched for a swap.
_LONGEST_PHRASE, _LONGEST_STRETCH = 4, 40
_FIRST_UNSPACED = "\u3000"


def is_reversed(first: Side, second: Side) -> bool:
    if not (first.changed and second.changed) or max(len(first.changed), len(second.changed)) > _LONGEST_STRETCH:
        return False
    one, other = _around_change(first), _around_change(second)
    return _crosses_a_link(one, other) or _swaps_two_phrases(one, other)


def _around_change(side: Side) -> list[Word]:
    words = side.words[max(0, side.changed.start - _LONGEST_PHRASE) : side.changed.stop + _LONGEST_PHRASE]
    return [word for word in words if word.key not in _ARTICLES]


def _crosses_a_link(one: list[Word], other: list[Word]) -> bool:
    """Looks at the phrases on both sides of words like "to" and "than", however the rest is worded."""
    other_links = _links(other)
    if not other_links:
        return False
    for link, before, after in _links(one):
        for other_link, other_before, other_after in other_links:
            has_crossed = (before - other_before) & other_after and (after - other_after) & other_before
            if link == other_link and has_crossed:
                return True
            if {link, other_link} == {"from", "to"} and after and after == other_after:
                return True
    return False


def _links(words: list[Word]) -> list[tuple[str, set[str], set[str]]]:
    """Each linking word, with the keys of the phrases before and after it."""
    links = []
    for place, word in enumerate(words):
        if word.key in _LINKS:
            link = "from" if word.key in _SOURCES else "to" if word.key in _TARGETS else word.key
            links.append((link, _phrase(words[:place][::-1]), _phrase(words[place + 1 :])))
    return links


def _phrase(words: list[Word]) -> set[str]:
    keys = set()
    for word in words[:_LONGEST_PHRASE]:
        if word.role is not Role.FILLER:
            keys.add(word.key)
        elif word.key != "a":
            break
    return keys


def _swaps_two_phrases(one: list[Word], other: list[Word]) -> bool:
    """Whether one text is "X middle Y" where the other is "Y middle X", and all else is equal."""
    one, other = ([word for word in words if word.key != "a"] for words in (one, other))
    if len(one) != len(other):
        return False
    keys, other_keys = [word.key for word in one], [word.key for word in other]
    start, end = shared_start(keys, other_keys), shared_start(keys[::-1], other_keys[::-1])
    if start == len(keys):
        return False
    changed = slice(start, len(keys) - end)
    words, keys, other_keys = one[changed], keys[changed], other_keys[changed]
    for x in range(1, _LONGEST_PHRASE + 1):
        for y in range(1, min(_LONGEST_PHRASE + 1, len(keys) - x)):
            if keys[-y:] + keys[x:-y] + keys[:x] == other_keys:
                return _order_matters(words[:x], words[x:-y], words[-y:])
    return False


def _order_matters(before: list[Word], middle: list[Word], after: list[Word]) -> bool:
    if any(all(word.role is Role.FILLER for word in phrase) for phrase in (before, after)):
        return False
    keys = {word.key for word in middle}
    if before[0].role is Role.NUMBER and after[0].role is Role.NUMBER:
        return not keys <= _SYMMETRIC
    if keys & _SYMMETRIC:
        return False
    if middle[0].key >= _FIRST_UNSPACED:
        return bool(keys & _UNSPACED_ONE_WAY)
    return any(word.role is not Role.FILLER or word.key.isalpha() for word in middle)
