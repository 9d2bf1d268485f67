"""Mining pairs that are no duplicates, for a user who has only pairs that are."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import TfidfTransformer

from ...data.limits import LONGEST_TEXT
from ..core.cleaning import prepare

# A text's candidates are those within _WINDOW places of it in the list of texts that have one of its _KEY_TERMS
# weightiest terms. The number of candidates is fixed, so the time grows linearly.
_KEY_TERMS, _WINDOW = 3, 6
_NEAREST = 3
# A text as close as this is more often an unmarked duplicate than not.
_SUSPECT_COSINE = 0.9
_CANDIDATES_AT_ONCE = 100_000


class Negatives(NamedTuple):
    first: np.ndarray
    second: np.ndarray
    """Places in the texts, with first < second. No pair comes twice."""
    source_row: np.ndarray
    """The given pair from which one of the two texts was taken."""


def duplicate_sets(texts: pa.Array, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Numbers each text's set: the texts that it is paired with, through any chain, and copies of any of them."""
    words = prepare(texts, LONGEST_TEXT).column("stem").combine_chunks()
    copy_of = len(texts) + words.dictionary_encode().indices.to_numpy()
    # A blank text duplicates nothing, and so joins no two sets.
    is_worded = pc.not_equal(texts, "").to_numpy(False)
    is_link = is_worded[first] & is_worded[second]
    starts, ends = np.r_[first[is_link], np.arange(len(texts))], np.r_[second[is_link], copy_of]
    links = sparse.csr_array((np.ones(len(starts), bool), (starts, ends)), shape=(2 * len(texts),) * 2)
    return connected_components(links, directed=False)[1][: len(texts)]


def mine_negatives(texts: pa.Array, first: np.ndarray, second: np.ndarray, sets: np.ndarray) -> Negatives:
    """Up to three negatives for every two given pairs, none of them within one of the `duplicate_sets`.

    A text is paired with a similar text, with a similar text's duplicate, or with any text, a third of the time each.
    The second kind is worded as differently as real duplicates are, so wording alone does not tell the label. Texts
    are drawn from the given rows, so one that is in many duplicates is also in many negatives.
    """
    random = np.random.default_rng(0)
    ends = np.r_[first, second]
    partner: np.ndarray = np.zeros_like(ends, shape=len(texts))
    partner[ends] = np.r_[second, first]

    drawn = random.permutation(len(ends))[: 3 * len(first) // 2]
    anchors = ends[drawn]
    nearest = _nearest_in_other_sets(texts, sets, random)
    similar = nearest[anchors, random.integers(_NEAREST, size=len(drawn))]
    kind = np.where(similar < 0, 2, np.arange(len(drawn)) % 3)
    others = np.choose(kind, [similar, partner[similar], random.choice(ends, len(drawn))])

    apart = np.flatnonzero(sets[anchors] != sets[others])
    pairs, kept = np.unique(np.sort([anchors[apart], others[apart]], axis=0), axis=1, return_index=True)
    return Negatives(pairs[0], pairs[1], drawn[apart[kept]] % len(first))


def _nearest_in_other_sets(texts: pa.Array, sets: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """For each text, _NEAREST similar texts of other sets. Where fewer are found, they repeat, or are all -1."""
    vectors = _term_vectors(texts)
    one, other = _candidates(vectors, sets, random)
    cosines = np.zeros(len(one))
    for start in range(0, len(one), _CANDIDATES_AT_ONCE):
        span = slice(start, start + _CANDIDATES_AT_ONCE)
        cosines[span] = vectors[one[span]].multiply(vectors[other[span]]).sum(axis=1)
    is_usable = cosines < _SUSPECT_COSINE
    one, other, cosines = one[is_usable], other[is_usable], cosines[is_usable]
    one, other, cosines = np.r_[one, other], np.r_[other, one], np.r_[cosines, cosines]

    ranks = _ranks_within(one, -cosines)
    nearest = np.full((len(texts), _NEAREST), -1, np.int64)
    for rank in range(_NEAREST):
        nearest[one[ranks == rank], rank:] = other[ranks == rank, None]
    return nearest


def _term_vectors(texts: pa.Array) -> sparse.csr_array:
    terms = pc.split_pattern(prepare(texts, LONGEST_TEXT).column("stem").combine_chunks(), " ")
    term_of = terms.flatten().dictionary_encode().indices.to_numpy()
    counts = sparse.csr_array((np.ones(len(term_of), np.float32), term_of.copy(), terms.offsets.to_numpy().copy()))
    counts.sum_duplicates()
    return sparse.csr_array(TfidfTransformer(sublinear_tf=True).fit_transform(counts))


def _candidates(vectors: sparse.csr_array, sets: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Two rows of texts: each distinct pair that shares a key term, is near in that term's list, and spans two sets."""
    entries = vectors.tocoo()
    texts, terms = entries.coords
    # A term that only one set has leads to no other.
    some_set = np.zeros(vectors.shape[1], sets.dtype)
    some_set[terms] = sets[texts]
    is_shared = np.bincount(terms, sets[texts] != some_set[terms])[terms] > 0
    texts, terms = texts[is_shared], terms[is_shared]
    is_key = _ranks_within(texts, -entries.data[is_shared]) < _KEY_TERMS
    texts, terms = texts[is_key].astype(np.int64), terms[is_key]

    order = np.lexsort((random.random(len(terms)), terms))
    texts, terms = texts[order], terms[order]
    codes = []
    for gap in range(1, _WINDOW + 1):
        one, other = texts[:-gap], texts[gap:]
        is_candidate = (terms[:-gap] == terms[gap:]) & (sets[one] != sets[other])
        codes.append((np.minimum(one, other) * len(sets) + np.maximum(one, other))[is_candidate])
    return np.array(np.divmod(np.unique(np.concatenate(codes)), len(sets)))


def _ranks_within(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each value's place in its group, from 0 for the smallest."""
    order = np.lexsort((values, groups))
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranks
