"""What shows without reading: lengths, capitals, marks, numbers, negations and opening words."""

import numpy as np
import pyarrow.compute as pc

from ..core.columns import Numbers, low_high, ratio
from ..core.ragged import Ragged, hashes_of
from ..core.terms import compare
from ..core.texts import State, TextPairs, Texts

_OPENERS = "what how why which where who when is are can do does should will i"
_NEGATIONS = "not no never nor neither none nothing nobody without"


def apply(state: State, pairs: TextPairs) -> Numbers:
    columns: Numbers = {}
    first, second = (_counts(side) for side in pairs)
    for name in first:
        columns |= low_high(name, first[name], second[name])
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


def _counts(texts: Texts) -> Numbers:
    raw, tokens, characters = texts.array("raw"), texts.tokens("clean"), texts.characters("raw")
    points = characters.values.view(np.int64)
    present = np.flatnonzero(np.bincount(points))
    counts = {"characters": characters.lengths, "words": texts.tokens("stem").lengths}
    for name, test in {
        "capitals": str.isupper,
        "digits": str.isdigit,
        "question_marks": "?？؟".__contains__,
    }.items():
        passes = np.zeros(present.max(initial=0) + 1, bool)
        passes[present] = [test(chr(point)) for point in present]
        counts[name] = characters.sum(passes[points])
    return counts | {
        "math_tags": pc.count_substring(raw, "[math]").to_numpy(),
        "negations": tokens.sum(tokens.among(_NEGATIONS)),
    }


def _tokens_like(texts: Texts, view: str, pattern: str) -> Ragged:
    tokens = texts.tokens("clean")
    # A capital on the first word does not make it a name.
    return tokens.where(texts.matching(view, pattern) & ((tokens.positions > 0) | (view != "cased")))
