"""Comparing two texts through their words' vectors."""

import numpy as np

from .columns import Numbers, low_high, prefixed, ratio, vector_distances
from .jit import jit
from .ragged import Ragged, look_up
from .terms import fit_idf, idf_of, shared_terms
from .texts import State, TextPairs, Texts

# Alignment is quadratic in length.
_MOST_WORDS = 64


def vector_state(hashes: np.ndarray, vectors: np.ndarray) -> State:
    order = np.argsort(hashes, kind="stable")
    return {"hashes": hashes[order], "vectors": vectors[order].astype(np.float32, copy=False)}


def summed_vectors(state: State, terms: Ragged, weights: np.ndarray | None = None) -> np.ndarray:
    """Each row's weighted sum of its known terms' vectors."""
    places = look_up(state["hashes"], terms.values)
    known = places >= 0
    weights = np.ones(len(places), np.float32) if weights is None else weights
    return terms.holding(places).where(known).matrix(weights[known], len(state["vectors"])) @ state["vectors"]


def word_state(hashes: np.ndarray, vectors: np.ndarray, texts: Texts) -> State:
    """Centred, because all trained vectors share a direction that says nothing."""
    centred = vectors - vectors.mean(axis=0)
    centred /= np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9)
    return vector_state(hashes, centred) | {"idf": fit_idf(part.tokens("clean") for part in texts.chunks())}


def compare_words(state: State, pairs: TextPairs) -> Numbers:
    words = [side.content("clean").head(_MOST_WORDS) for side in pairs]
    weights = [idf_of(side, state["idf"]) for side in words]
    differing = [~shared for shared in shared_terms(*words)]
    means = [
        summed_vectors(state, side, weight / side.sum(weight)[side.rows])
        for side, weight in zip(words, weights, strict=True)
    ]
    rests = [
        summed_vectors(state, side, weight * kept) for side, weight, kept in zip(words, weights, differing, strict=True)
    ]
    places = [look_up(state["hashes"], side.values) for side in words]
    nearest = _nearest(state["vectors"], places[0], words[0].offsets, places[1], words[1].offsets)

    aligned, moved, worst, rest_aligned = [], [], [], []
    for side, weight, kept, best in zip(words, weights, differing, nearest, strict=True):
        best = np.where(kept, best, 1)
        aligned.append(ratio(side.sum(best * weight), side.sum(weight)))
        moved.append(ratio(side.sum(np.sqrt(np.maximum(2 - 2 * best, 0))), side.lengths))
        worst.append(side.holding((1 - best) * weight).reduce(np.maximum, np.nan))
        rest_aligned.append(ratio(side.sum(best * weight * kept), side.sum(weight * kept)))
    return (
        prefixed("mean", vector_distances(*means))
        | {"differing_cosine": vector_distances(*rests)["cosine"], "relaxed_wmd": np.maximum(*moved)}
        | low_high("alignment", *aligned)
        | low_high("differing_alignment", *rest_aligned)
        | low_high("worst_word", *worst)
    )


@jit(fastmath=True)
def _nearest(
    vectors: np.ndarray,
    first: np.ndarray,
    first_offsets: np.ndarray,
    second: np.ndarray,
    second_offsets: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Each word's highest cosine with a word of the other side, and at least 0."""
    best_first, best_second = np.zeros(len(first), np.float32), np.zeros(len(second), np.float32)
    for row in range(len(first_offsets) - 1):
        for i in range(first_offsets[row], first_offsets[row + 1]):
            for j in range(second_offsets[row], second_offsets[row + 1]):
                if first[i] >= 0 and second[j] >= 0:
                    a, b, cosine = vectors[first[i]], vectors[second[j]], np.float32(0)
                    for k in range(len(a)):
                        cosine += a[k] * b[k]
                    best_first[i], best_second[j] = max(best_first[i], cosine), max(best_second[j], cosine)
    return best_first, best_second
