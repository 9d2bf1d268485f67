"""What the reranker reads of a pair: the quickest text families, and the cosines of the two vectors."""

from collections.abc import Mapping

import numpy as np

from ...features.core.columns import as_stored
from ...features.core.texts import State, TextPairs, Texts
from ...features.pair.applying import apply_families
from ...steps.row_tables import Columns
from .vectors import cosines

FAMILIES = ("surface", "overlap", "ends", "fuzzy", "fuzzy_tokens", "tfidf", "differences", "bags")
PAIRS_AT_ONCE = 8192


def pair_columns(
    states: Mapping[str, State], texts: Texts, vectors: np.ndarray, pairs: np.ndarray
) -> dict[str, Columns]:
    """`pairs` are rows of `texts` and `vectors`, the text that sorts first being first."""
    first, second = pairs.T
    columns = apply_families(states, TextPairs(texts.take(first), texts.take(second), {}))
    return columns | {"vectors": as_stored(cosines(vectors[first], vectors[second]))}


def closeness(columns: Mapping[str, Columns]) -> np.ndarray:
    """The mean of the vectors' cosines."""
    return np.nan_to_num(np.array(list(columns["vectors"].values()))).mean(axis=0)
