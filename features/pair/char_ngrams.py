"""Character n-grams of sizes 1 to 8, counted and weighted by TF-IDF."""

from ..core.columns import Numbers, prefixed
from ..core.terms import compare, fit_idf
from ..core.texts import Corpus, State, TextPairs

_SIZES = range(1, 9)
# More texts would fill the buckets of the long n-grams' weights.
_MOST_TEXTS = 200_000


def fit(corpus: Corpus) -> State:
    texts = corpus.texts.sample(_MOST_TEXTS, corpus.seed)
    return {str(size): fit_idf(part.characters("clean").ngrams(size) for part in texts.chunks()) for size in _SIZES}


def apply(state: State, pairs: TextPairs) -> Numbers:
    characters = [side.characters("clean") for side in pairs]
    columns: Numbers = {}
    for size in _SIZES:
        found = compare(characters[0].ngrams(size), characters[1].ngrams(size), idf=state[str(size)])
        # Jaccard is of the sets: that of the counts would only repeat Bray-Curtis.
        columns |= prefixed(f"{size}", found.counts.similarities() | {"jaccard": found.distinct.jaccard()})
        columns |= prefixed(f"{size}_tfidf", found.tfidf.similarities())
    return columns
