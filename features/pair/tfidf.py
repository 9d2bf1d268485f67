"""Similarity with rare words counting for more, and how rare the shared and the differing words are."""

import numpy as np

from ..core.columns import Numbers, low_high, prefixed, ratio
from ..core.terms import compare, fit_idf, idf_of, shared_terms
from ..core.texts import Corpus, State, TextPairs


def fit(corpus: Corpus) -> State:
    return {
        "words": fit_idf(part.tokens("stem") for part in corpus.texts.chunks()),
        "bigrams": fit_idf(part.tokens("stem").ngrams(2) for part in corpus.texts.chunks()),
    }


def apply(state: State, pairs: TextPairs) -> Numbers:
    words = [side.tokens("stem") for side in pairs]
    columns: Numbers = {}
    for name, terms in {"words": words, "bigrams": [side.ngrams(2) for side in words]}.items():
        found = compare(*terms, idf=state[name]).tfidf
        columns |= prefixed(name, {"cosine": found.cosine(), "jaccard": found.jaccard()})
        columns |= low_high(f"{name}_unshared", found.first - found.shared, found.second - found.shared)
        columns |= low_high(
            f"{name}_mean_idf", ratio(found.first, terms[0].lengths), ratio(found.second, terms[1].lengths)
        )
        columns[f"{name}_shared"] = found.shared

    weights = [idf_of(side, state["words"]) for side in words]
    shared = shared_terms(*words)
    rarest = [
        side.holding(weight * ~both).reduce(np.maximum, 0)
        for side, weight, both in zip(words, weights, shared, strict=True)
    ]
    columns["rarest_shared"] = words[0].holding(weights[0] * shared[0]).reduce(np.maximum, 0)
    return columns | low_high("rarest_unshared", *rarest)
