"""Distances between Doc2Vec vectors. They exist only for the run's own texts, so this is no text family."""

from collections.abc import Iterator

import numpy as np
from gensim.models.doc2vec import Doc2Vec, TaggedDocument

from ...steps.row_tables import chunks
from ..core.columns import Numbers, vector_distances
from ..core.graph import Graph
from ..core.texts import Corpus
from ..core.training import Sentences, gensim_settings


class _Documents:
    def __init__(self, sentences: Sentences) -> None:
        self._sentences = sentences

    def __iter__(self) -> Iterator[TaggedDocument]:
        return (TaggedDocument(words, [number]) for number, words in enumerate(self._sentences))


def compute(graph: Graph, corpus: Corpus, dimensions: int, epochs: int | None) -> Numbers:
    order = np.random.default_rng(corpus.seed).permutation(len(corpus.texts))
    settings = gensim_settings(corpus.texts, dimensions, epochs, corpus.seed)
    model = Doc2Vec(_Documents(Sentences(corpus.texts.take(order))), dm=0, alpha=0.1, **settings)
    vectors, place = model.dv.vectors, np.argsort(order)
    vectors -= vectors.mean(axis=0)
    parts = [
        vector_distances(vectors[place[graph.first[span]]], vectors[place[graph.second[span]]])
        for span in chunks(0, len(graph))
    ]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
