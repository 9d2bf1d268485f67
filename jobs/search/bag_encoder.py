"""A question's vector as the sum of its terms' vectors, trained so that duplicates lie close. Nothing is downloaded.

The vectors start at random, with the length of their term's IDF, so training begins from TF-IDF's cosine.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ...features.core.ragged import Ragged, hash_tokens, look_up
from ...features.core.texts import State, Texts
from ...models.bag_vectors import adagrad, quantized, summed_rows

DIMENSIONS = 256
# Rare and unseen words share these rows by their hash, so they still match themselves.
_SPARE_ROWS = 1 << 14
_FEWEST_TEXTS = {"word": 3, "prefix": 3, "bigram": 8}
_STARTING_LENGTH = {"word": 1.0, "prefix": 0.8, "bigram": 0.15}
_PREFIX_LETTERS = 4
_BATCH_PAIRS, _EPOCHS, _MOST_PAIRS_SHOWN = 1024, 3, 1_000_000
_SHARPNESS, _RATE = 20.0, 0.06


def embed(state: State, texts: Texts) -> np.ndarray:
    """Unit vectors, or zeros for a text without terms."""
    bags = _bags(state, _terms(texts))
    return _unit(summed_rows(state["vectors"], state["scales"], bags.indptr, bags.indices))[0]


class Training:
    """`duplicates` and `refused` are pairs of rows of `texts`. The rest of a batch are a pair's negatives."""

    def __init__(
        self, texts: Texts, clusters: np.ndarray, duplicates: np.ndarray, refused: np.ndarray, seed: int
    ) -> None:
        rng, terms = np.random.default_rng(seed), _terms(texts)
        self._vocabulary, lengths = {}, [np.full(_SPARE_ROWS, np.log(1 + len(texts)))]
        for kind, found in terms.items():
            hashes, counts = np.unique(found.values, return_counts=True)
            kept = counts >= _FEWEST_TEXTS[kind]
            self._vocabulary[kind] = hashes[kept]
            lengths.append(_STARTING_LENGTH[kind] * np.log(1 + len(texts) / counts[kept]))
        scales = (np.concatenate(lengths) / lengths[0][0] / DIMENSIONS**0.5).astype(np.float32)
        vectors = rng.standard_normal((len(scales), DIMENSIONS), np.float32) * scales[:, None]
        self.learnt = {"vectors": vectors, "squares": np.zeros(len(vectors), np.float32)}
        """All that a step changes."""
        self._bags, self._clusters = _bags(self._vocabulary, terms), clusters

        # For each text, one that was judged to be no duplicate of it, or else any.
        self._rival = rng.integers(len(texts), size=len(texts))
        self._rival[refused[:, 0]], self._rival[refused[:, 1]] = refused[:, 1], refused[:, 0]
        order = np.concatenate([rng.permutation(len(duplicates)) for _ in range(_EPOCHS)])[:_MOST_PAIRS_SHOWN]
        self._shown = rng.permuted(duplicates[order], axis=1)
        self._batch_pairs = int(np.clip(len(duplicates) // 8, 16, _BATCH_PAIRS))
        self.batches = -(-len(self._shown) // self._batch_pairs)

    def step(self, batch: int) -> None:
        asking, answering = self._shown[batch * self._batch_pairs : (batch + 1) * self._batch_pairs].T
        rows = np.r_[asking, answering, self._rival[asking]]
        bags, vectors = self._bags[rows], self.learnt["vectors"]
        errors = _errors(bags @ vectors, self._clusters[rows], len(asking))
        rate = _RATE * (1 - batch / self.batches)
        adagrad(vectors, self.learnt["squares"], bags.indptr, bags.indices, errors, rate)

    def state(self) -> State:
        vectors, scales = quantized(self.learnt["vectors"])
        return self._vocabulary | {"vectors": vectors, "scales": scales}


def _errors(sums: np.ndarray, clusters: np.ndarray, count: int) -> np.ndarray:
    """The gradient of a softmax in which each of the first rows must pick its partner among the others."""
    units, lengths = _unit(sums)
    asking, others, own = units[:count], units[count:], np.arange(count)
    odds = np.exp(asking @ others.T * np.float32(_SHARPNESS))
    is_negative = clusters[:count, None] != clusters[count:]
    is_negative[own, own] = True
    odds *= is_negative
    odds /= odds.sum(axis=1, keepdims=True)
    odds[own, own] -= 1
    errors = np.concatenate([odds @ others, odds.T @ asking]) * np.float32(_SHARPNESS)
    return (errors - units * np.einsum("ij,ij->i", errors, units)[:, None]) / lengths


def _unit(sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    lengths = np.maximum(np.sqrt(np.einsum("ij,ij->i", sums, sums)), np.float32(1e-2))[:, None]
    return sums / lengths, lengths


def _terms(texts: Texts) -> dict[str, Ragged]:
    words, spelt = texts.tokens("stem"), texts.words("stem")
    # A word's first letters outlast most misspellings and endings.
    starts = hash_tokens(pc.utf8_slice_codeunits(spelt.dictionary, 0, _PREFIX_LETTERS).cast(pa.large_string()))
    return {"word": words, "prefix": words.holding(starts.first()[spelt.indices.to_numpy()]), "bigram": words.ngrams(2)}


def _bags(state: State, terms: dict[str, Ragged]) -> sparse.csr_array:
    rows, columns, offset = [], [], _SPARE_ROWS
    for kind, found in terms.items():
        places = look_up(state[kind], found.values)
        spare = (found.values >> np.uint64(40)).astype(np.int64) % _SPARE_ROWS
        kept = (places >= 0) | (kind == "word")
        rows.append(found.rows[kept])
        columns.append(np.where(places >= 0, offset + places, spare)[kept])
        offset += len(state[kind])
    entries = np.concatenate(rows), np.concatenate(columns)
    return sparse.csr_array((np.ones(len(entries[0]), bool), entries), shape=(len(terms["word"]), offset))
