"""Made-up pairs of two kinds that a search meets and a training table lacks: near copies, and unseen words."""

import re

import numpy as np
import pyarrow as pa

from ...data.pairs import Pairs
from ...features.core.texts import STOP_WORDS
from .examples import Labelled

_MOST_OF_A_KIND = 1500
_STOP_WORDS = frozenset(STOP_WORDS.split())
_WORD = re.compile(r"\w+")
_SHORTEST_SUBJECT = 5


def variants(known: Labelled, rng: np.random.Generator) -> tuple[Pairs, np.ndarray]:
    """The pairs and their targets."""
    rows = rng.permutation(len(known.pairs))[: min(_MOST_OF_A_KIND, 1 + len(known.pairs) // 4)]
    firsts, seconds = (known.texts.array("raw").take(side).to_pylist() for side in known.pairs[rows].T)
    pairs = list(map(_with_unseen_words, firsts, seconds))
    copied = firsts[::2] + [first for first, _ in pairs[1::2]]
    pairs += [(text, _retyped(text, rng)) for text in copied]
    left, right = (pa.array([pair[side] for pair in pairs], pa.large_string()) for side in (0, 1))
    return Pairs.from_texts(left, right), np.r_[known.targets[rows], np.ones(len(copied))].astype(np.float32)


def _with_unseen_words(first: str, second: str) -> tuple[str, str]:
    """The longer words that both texts have are spelt backwards in both, which keeps the pair's label."""
    shared = set(_WORD.findall(first.lower())) & set(_WORD.findall(second.lower()))

    def changed(found: re.Match[str]) -> str:
        return found[0][::-1].lower() if found[0].lower() in shared and len(found[0]) >= _SHORTEST_SUBJECT else found[0]

    return _WORD.sub(changed, first), _WORD.sub(changed, second)


def _retyped(text: str, rng: np.random.Generator) -> str:
    """Without one stop word, or with a letter missing from a long word, or as it is."""
    words = list(_WORD.finditer(text))
    cuts = [word.span() for word in words if word[0].lower() in _STOP_WORDS]
    cuts += [(word.end() - 3, word.end() - 2) for word in words if word[0].isalpha() and len(word[0]) > 6]
    start, stop = [*cuts, (0, 0)][rng.integers(len(cuts) + 1)]
    return text[:start] + text[stop:]
