"""The small network that gives each candidate its probability. It learns from rows that the shortlists never saw."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ...data.typed import blanks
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
from .vectors import Embedder, read_vectors
from .warm_start import revealed

_SETTINGS = {"units": 64, "cycles": 3, "learning_rate": 0.003, "bag_rate": 0.0, "bag_rows": 2}
_ROWS_AT_ONCE, _ROWS_TO_A_TITLE = 2048, 6


class Reranker:
    def __init__(self, file: Path) -> None:
        self._network = MLP(Context(), **_SETTINGS)
        self._network.restore(arrays.load(file))

    def __call__(self, table: np.ndarray) -> np.ndarray:
        return self._network.predict(Batch(table))


def candidates_step(call: Call, fold: int) -> None:
    vocabulary = Vocabulary(**arrays.load(call.inputs["vocabulary"])) if "vocabulary" in call.inputs else None
    tag_vectors = read_vectors(call, "tag_vectors") if "slice" in call.inputs else None
    forest = Forest(**arrays.load(call.inputs["forest"]))
    shortlister = Shortlister(forest, call.inputs, pq.read_table(call.inputs["tags"]), vocabulary, tag_vectors)
    given, parts = arrays.load(call.inputs["labels"]), []
    for rows, questions in _practice(call, np.flatnonzero(given["folds"] == fold), given["labels"], vocabulary):
        found = shortlister.candidates(questions)
        parts.append({"table": found.table(), "is_right": is_in(given["labels"][rows], found.rows, found.tags)})
    arrays.save(call.output, {name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


def _practice(
    call: Call, held_out: np.ndarray, labels: Matrix, vocabulary: Vocabulary | None
) -> Iterator[tuple[np.ndarray, Questions]]:
    """Each held-out row as a new question. Some come again with tags known, and some as a title with no body yet."""
    random = np.random.default_rng(0)
    texts = pq.read_table(call.inputs["texts"]) if vocabulary else None
    features = arrays.load(call.inputs["features"])["features"]
    vectors = read_vectors(call, "vectors") if "slice" in call.inputs else None
    embed = None if vectors is None else Embedder(call.inputs["encoder"], 1)

    def asked(rows: np.ndarray, known: Matrix, with_bodies: bool = True) -> Questions:
        if texts is None or vocabulary is None:
            return Questions(features[rows], known)
        own = texts.take(rows)
        if not with_bodies:
            own = own.set_column(1, "body", blanks(len(rows)))
        wording, dense = Wording.of(own), None
        if embed and vectors is not None:
            dense = (vectors[rows] if with_bodies else embed(own)).astype(np.float32)
        return Questions(vocabulary.features(wording), known, wording, dense)

    for span in chunks(0, len(held_out), _ROWS_AT_ONCE):
        rows = held_out[span]
        none, (known, _) = Matrix((len(rows), labels.shape[1]), dtype=np.float32), revealed(labels[rows], random)
        yield rows, asked(rows, none)
        if len(warm := np.flatnonzero(np.diff(known.indptr))[::2]):
            yield rows[warm], asked(rows[warm], known[warm])
        if texts and len(bodied := rows[pc.not_equal(texts["body"].take(rows), "").to_numpy()][::_ROWS_TO_A_TITLE]):
            yield bodied, asked(bodied, none[: len(bodied)], with_bodies=False)
        call.progress(span.stop / len(held_out))


def reranker_step(call: Call) -> None:
    folds = [arrays.load(path) for path in call.inputs.values()]
    table, is_right = (np.concatenate([fold.pop(name) for fold in folds]) for name in ("table", "is_right"))
    if is_right.all() or not is_right.any():
        cause = "every row has every tag" if is_right.any() else "the rows share too few tags"
        raise InputError(f"there is nothing to learn, because {cause}. Is the right column read as the tags?")
    network = MLP(Context(call.seed), **_SETTINGS)
    network.fit(Batch(table), is_right)
    arrays.save(call.output, network.state())
