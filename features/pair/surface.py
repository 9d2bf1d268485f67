"""What shows without reading: lengths, capitals, marks, numbers, negations and opening words."""

import numpy as np

from ..core.columns import Numbers, low_high, lows_and_highs, ratio
from ..core.ragged import Ragged, hashes_of
from ..core.terms import compare
from ..core.texts import State, TextPairs, Texts
from ..text.surface import counts_of

_OPENERS = "what how why which where who when is are can do does should will i"


def apply(state: State, pairs: TextPairs) -> Numbers:
    first, second = (counts_of(side) for side in pairs)
    columns = lows_and_highs(first, second)
    for name in ("characters", "words"):
        columns[f"{name}_difference"] = np.abs(first[name] - second[name])
        columns[f"{name}_ratio"] = ratio(columns[f"{name}_min"], columns[f"{name}_max"])

    for name, view, pattern in (("numbers", "clean", r"^\pN"), ("names", "cased", r"\p{Lu}")):
        found = compare(*(_tokens_like(side, view, pattern) for side in pairs)).distinct
        columns[f"{name}_shared"] = found.shared
        columns |= low_high(f"{name}_unshared", found.first - found.shared, found.second - found.shared)

    openers = [side.tokens("clean").first() for side in pairs]
    for word, value in zip(_OPENERS.split(), hashes_of(_OPENERS.split()), strict=True):
        columns[f"starting_with_{word}"] = (openers[0] == value).astype(int) + (openers[1] == value)
    return columns


def _tokens_like(texts: Texts, view: str, pattern: str) -> Ragged:
    tokens = texts.tokens("clean")
    # A capital on the first word does not make it a name.
    return tokens.where(texts.matching(view, pattern) & ((tokens.positions > 0) | (view != "cased")))
