"""Sent2Vec: CBOW whose context is the whole sentence's words and bigrams. A text is the mean of their vectors."""

from itertools import pairwise

import numpy as np
import pyarrow as pa
from gensim.models import Word2Vec

from ..core.alignment import summed_vectors, vector_state
from ..core.columns import Numbers, vector_distances
from ..core.ragged import hash_tokens
from ..core.texts import Corpus, State, TextPairs, Texts
from ..core.training import MOST_TEXTS, Sentences, gensim_settings

# CBOW is quadratic in its window. This one covers a sentence of 25 words and their bigrams.
_WINDOW = 50


def fit(corpus: Corpus, dimensions: int, epochs: int | None) -> State:
    texts = corpus.texts.sample(MOST_TEXTS, corpus.seed)
    settings = gensim_settings(texts, dimensions, epochs, corpus.seed)
    model = Word2Vec(
        Sentences(texts, _with_bigrams),
        window=_WINDOW,
        shrink_windows=False,
        alpha=0.1,
        sample=1e-4,
        **settings,
    )
    terms = hash_tokens(pa.array(model.wv.index_to_key, pa.large_string()))
    hashes = np.where(terms.lengths == 1, terms.first(), terms.ngrams(2).first())
    return vector_state(hashes, model.wv.vectors - model.wv.vectors.mean(axis=0))


def apply(state: State, pairs: TextPairs) -> Numbers:
    return vector_distances(*(_embed(state, side) for side in pairs))


def _with_bigrams(words: list[str]) -> list[str]:
    return words[:1] + [term for before, word in pairwise(words) for term in (f"{before} {word}", word)]


def _embed(state: State, texts: Texts) -> np.ndarray:
    words = texts.tokens("clean")
    total = summed_vectors(state, words) + summed_vectors(state, words.ngrams(2))
    return total / np.maximum(2 * words.lengths - 1, 1).astype(np.float32)[:, None]
