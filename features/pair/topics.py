"""Distances between the texts' LSI vectors, and between their LDA topic mixtures."""

import numpy as np
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaModel
from gensim.models.lsimodel import Projection
from scipy.sparse import csc_matrix
from scipy.special import rel_entr

from ..core.alignment import summed_vectors
from ..core.columns import Numbers, prefixed, vector_distances
from ..core.jit import jit
from ..core.ragged import look_up
from ..core.terms import fit_idf, idf_of
from ..core.texts import Corpus, State, TextPairs, Texts

_MOST_TEXTS = 100_000
_MOST_WORDS = 30_000
_INFERENCE_ROUNDS = 10


def fit(corpus: Corpus, lsi: int, lda: int) -> State:
    words = corpus.texts.sample(_MOST_TEXTS, corpus.seed).content("stem")
    hashes, counts = np.unique(np.r_[words.values, np.uint64(0)], return_counts=True)
    hashes = np.sort(hashes[np.argsort(-counts, kind="stable")[:_MOST_WORDS]])
    idf, places = fit_idf([words]), look_up(hashes, words.values)
    known = words.holding(places).where(places >= 0)
    # gensim multiplies with `*`, which only the matrix class takes for a matrix product.
    weighted = csc_matrix(known.matrix(idf_of(words, idf)[places >= 0], len(hashes)).T)
    counted = known.matrix(np.ones(len(known.values)), len(hashes)).T.tocsc()
    counted.sum_duplicates()

    projection = Projection(len(hashes), lsi, weighted, dtype=np.float32, random_seed=corpus.seed)
    mixtures = LdaModel(
        Sparse2Corpus(counted), lda, id2word=dict(enumerate(hashes)), passes=int(np.clip(20_000 // len(words), 1, 5)),
        chunksize=4000, iterations=20, eval_every=None, random_state=corpus.seed,
    )  # fmt: skip
    return {
        "hashes": hashes,
        "idf": idf,
        "vectors": np.ascontiguousarray(projection.u, np.float32),
        "word_topics": np.ascontiguousarray(mixtures.expElogbeta.T, np.float32),
    }


def apply(state: State, pairs: TextPairs) -> Numbers:
    words = [side.content("stem") for side in pairs]
    lsi = vector_distances(*(summed_vectors(state, side, idf_of(side, state["idf"])) for side in words))
    first, second = (topic_mixtures(state, side) for side in pairs)
    middle = (first + second) / 2
    lda = {
        "cosine": vector_distances(first, second)["cosine"],
        "hellinger": np.linalg.norm(np.sqrt(first) - np.sqrt(second), axis=1) / 2**0.5,
        "jensen_shannon": (rel_entr(first, middle) + rel_entr(second, middle)).sum(axis=1) / 2,
        "same_top_topic": first.argmax(axis=1) == second.argmax(axis=1),
    }
    return prefixed("lsi", lsi) | prefixed("lda", lda)


def topic_mixtures(state: State, texts: Texts) -> np.ndarray:
    """Expectation-maximisation from an even start. gensim's inference starts at random, so it is not pure."""
    words = texts.content("stem")
    places = look_up(state["hashes"], words.values)
    known = words.holding(places).where(places >= 0)
    return _infer(state["word_topics"], known.values, known.offsets)


@jit(fastmath=True, error_model="numpy")
def _infer(word_topics: np.ndarray, words: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    topics = word_topics.shape[1]
    mixtures = np.empty((len(offsets) - 1, topics), np.float32)
    belief, share = np.empty(topics), np.empty(topics)
    for row in range(len(mixtures)):
        share[:] = 1
        for _ in range(_INFERENCE_ROUNDS):
            belief[:] = share
            share[:] = 1 / topics
            for word in words[offsets[row] : offsets[row + 1]]:
                total = 1e-300
                for topic in range(topics):
                    total += belief[topic] * word_topics[word, topic]
                for topic in range(topics):
                    share[topic] += belief[topic] * word_topics[word, topic] / total
        for topic in range(topics):
            mixtures[row, topic] = share[topic] / (1 + offsets[row + 1] - offsets[row])
    return mixtures
