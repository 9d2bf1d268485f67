"""How many tokens the two texts share: all words, content words, stop words and runs of words."""

import numpy as np

from ..core.columns import Numbers, low_high, ratio
from ..core.terms import compare
from ..core.texts import State, TextPairs


def apply(state: State, pairs: TextPairs) -> Numbers:
    words = [side.tokens("stem") for side in pairs]
    stops = [side.stop_words("stem") for side in pairs]
    columns: Numbers = {}
    for name, terms in {
        "words": words,
        "content": [side.where(~stop) for side, stop in zip(words, stops, strict=True)],
        "stops": [side.where(stop) for side, stop in zip(words, stops, strict=True)],
        "bigrams": [side.ngrams(2) for side in words],
        "trigrams": [side.ngrams(3) for side in words],
    }.items():
        found = compare(*terms).distinct
        columns[f"{name}_shared"] = found.shared
        columns |= low_high(f"{name}_share", ratio(found.shared, found.first), ratio(found.shared, found.second))
        if name == "content":
            columns |= low_high("content_unshared", found.first - found.shared, found.second - found.shared)
    return columns | {
        "first_word_same": words[0].first() == words[1].first(),
        "last_word_same": words[0].last() == words[1].last(),
        "length_difference": np.abs(words[0].lengths - words[1].lengths),
        "length_mean": (words[0].lengths + words[1].lengths) / 2,
    }
