"""Distances and word alignments under the run's word vectors."""

import pyarrow.parquet as pq

from ..core.alignment import compare_words, word_state
from ..core.columns import Numbers
from ..core.ragged import hashes_of
from ..core.texts import Corpus, State, TextPairs


def fit(corpus: Corpus) -> State:
    table = pq.read_table(corpus.files["word_vectors"])
    vectors = table["vector"].combine_chunks().flatten().to_numpy().reshape(len(table), -1)
    return word_state(hashes_of(table["word"].to_pylist()), vectors, corpus.texts)


def apply(state: State, pairs: TextPairs) -> Numbers:
    return compare_words(state, pairs)
