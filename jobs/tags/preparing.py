"""The steps that turn the training table into features, and into the labels that each fit may see."""

import numpy as np
import pyarrow.parquet as pq
from scipy import sparse

from ...steps.step import Call
from . import arrays
from .catalog import Catalog
from .matrices import rows_of, where
from .terms import Vocabulary, wordings

_HIDDEN_SHARE, _RARE_SHARE = 0.05, 0.002


def vocabulary_step(call: Call) -> None:
    arrays.save(call.output, {"idf": Vocabulary.fit(pq.read_table(call.inputs["texts"])).idf})


def terms_step(call: Call) -> None:
    vocabulary, texts = Vocabulary(**arrays.load(call.inputs["vocabulary"])), pq.read_table(call.inputs["texts"])
    catalog, parts = Catalog(pq.read_table(call.inputs["tags"]), vocabulary), []
    for wording in wordings(texts):
        parts.append({"features": vocabulary.features(wording)} | catalog.mentions(wording))
        call.progress(len(parts) * len(wording) / len(texts))
    stacked = {name: sparse.vstack([part[name] for part in parts], format="csr") for name in parts[0]}
    arrays.save(call.output, stacked | {"tag_words": vocabulary.narrow(catalog.words)})


def fold_labels_step(call: Call, fold: int, hides_tags: bool) -> None:
    """Without the held-out rows' tags. A few rarer tags lose all their rows, so that the reranker meets new tags."""
    given = arrays.load(call.inputs["labels"])
    labels, counts = given["labels"], given["labels"].sum(axis=0)
    kept = given["folds"][rows_of(labels)] != fold
    used = np.flatnonzero(counts)
    rare = used[counts[used] <= max(np.median(counts[used]), _RARE_SHARE * labels.shape[0])]
    hidden = np.random.default_rng(fold).choice(rare, int(np.ceil(_HIDDEN_SHARE * len(rare))), replace=False)
    with_hidden = kept & ~np.isin(labels.indices, hidden)
    arrays.save(call.output, {"labels": where(labels, with_hidden if hides_tags and with_hidden.any() else kept)})
