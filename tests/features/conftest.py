import numpy as np
import pyarrow as pa
import pytest

from qastack.data.pairs import Pairs
from qastack.features.catalog import PAIR_FAMILIES
from qastack.features.core.cleaning import prepare
from qastack.features.core.texts import Corpus, TextPairs, Texts
from qastack.steps.code import load


@pytest.fixture(scope="session")
def text_family():
    """A family's columns for some pairs, fitted on their texts or on another corpus."""

    def columns(name, pairs, corpus=None, files=None, **settings):
        found = Pairs.from_texts(*(pa.array(side, pa.large_string()) for side in zip(*pairs, strict=True)))
        texts = Texts(prepare(found.texts))
        family, state = load(PAIR_FAMILIES[name].module), {}
        if hasattr(family, "fit"):
            fitted_on = Texts(prepare(pa.array(corpus))) if corpus else texts
            state = family.fit(Corpus(fitted_on, 0, files or {}), **settings)
        applied = family.apply(state, TextPairs(texts.take(found.first), texts.take(found.second), {}))
        return {key: v.to_pylist() if isinstance(v, pa.Array) else np.asarray(v, float) for key, v in applied.items()}

    return columns
