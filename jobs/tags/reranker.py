"""The small network that gives each candidate its probability. It learns from rows that the shortlists never saw."""

from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from scipy import sparse

from ...errors import InputError
from ...models.learner import Batch, Context
from ...models.mlp import MLP
from ...steps.row_tables import chunks
from ...steps.step import Call
from . import arrays
from .candidates import Questions, Shortlister
from .matrices import Matrix, is_in
from .parabel import Forest
from .terms import Vocabulary, Wording
from .vectors import read_vectors
from .warm_start import revealed

_SETTINGS = {"units": 64, "cycles": 3, "learning_rate": 0.003, "bag_rate": 0.0, "bag_rows": 2}
_ROWS_AT_ONCE = 2048


class Reranker:
    def __init__(self, file: Path) -> None:
        self._network = MLP(Context(), **_SETTINGS)
        self._network.restore(arrays.load(file))

    def __call__(self, table: np.ndarray) -> np.ndarray:
        return self._network.predict(Batch(table))


def candidates_step(call: Call, fold: int) -> None:
    """Every held-out row as a new question, and every other one again with some of its tags known."""
    given, features = arrays.load(call.inputs["labels"]), arrays.load(call.inputs["features"])["features"]
    held_out = np.flatnonzero(given["folds"] == fold)
    labels = given["labels"][held_out]
    known, _ = revealed(labels, np.random.default_rng(fold))
    warm = np.flatnonzero(np.diff(known.indptr))[::2]
    rows = np.r_[held_out, held_out[warm]]
    known = sparse.vstack([Matrix(labels.shape, dtype=np.float32), known[warm]], format="csr")

    vocabulary = Vocabulary(**arrays.load(call.inputs["vocabulary"])) if "vocabulary" in call.inputs else None
    texts = pq.read_table(call.inputs["texts"]).take(rows) if vocabulary else None
    is_dense = "slice" in call.inputs
    vectors = read_vectors(call, "vectors")[rows].astype(np.float32) if is_dense else None
    tag_vectors = read_vectors(call, "tag_vectors") if is_dense else None
    forest = Forest(**arrays.load(call.inputs["forest"]))
    shortlister = Shortlister(forest, call.inputs, pq.read_table(call.inputs["tags"]), vocabulary, tag_vectors)
    parts = []
    for span in chunks(0, len(rows), _ROWS_AT_ONCE):
        wording = None if texts is None else Wording.of(texts[span])
        questions = Questions(features[rows[span]], known[span], wording, None if vectors is None else vectors[span])
        found = shortlister.candidates(questions)
        is_right = is_in(given["labels"][rows[span]], found.rows, found.tags)
        parts.append({"table": found.table(), "is_right": is_right, "rows": rows[span][found.rows], "tags": found.tags})
        call.progress(span.stop / len(rows))
    arrays.save(call.output, {name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


def reranker_step(call: Call) -> None:
    folds = [arrays.load(path) for path in call.inputs.values()]
    table, is_right = (np.concatenate([fold.pop(name) for fold in folds]) for name in ("table", "is_right"))
    if is_right.all() or not is_right.any():
        cause = "every row has every tag" if is_right.any() else "the rows share too few tags"
        raise InputError(f"there is nothing to learn, because {cause}. Is the right column read as the tags?")
    network = MLP(Context(call.seed), **_SETTINGS)
    network.fit(Batch(table), is_right)
    arrays.save(call.output, network.state())
