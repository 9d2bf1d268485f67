"""Distances between the texts' vectors under a frozen, pretrained encoder."""

import numpy as np
import pyarrow as pa

from ..core.columns import Numbers, vector_distances
from ..core.texts import State, TextPairs
from ..neural.loading import loaded
from ..sentence_embeddings import Encoder


def apply(state: State, pairs: TextPairs) -> Numbers:
    texts = pa.concat_arrays([side.array("raw") for side in pairs]).dictionary_encode()
    vectors = loaded(Encoder, pairs.files["sentence_encoder"]).embed(texts.dictionary)
    return vector_distances(*(vectors[side] for side in np.split(texts.indices.to_numpy(), 2)))
