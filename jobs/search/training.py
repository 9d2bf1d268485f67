"""Training the bag encoder on the pairs that the last run stored."""

import time
from typing import Any

import numpy as np
import pyarrow.parquet as pq

from ...features.core.texts import State, Texts
from ...steps.files import remove
from ...steps.row_tables import read_column
from ...steps.shelf import Shelf
from .bag_encoder import Training
from .folder import SearchFolder
from .pairs import components
from .sealed import load_sealed, save_sealed

_MOST_PAIRS = 600_000
_SECONDS_BETWEEN_SAVES = 15


def training_origin(model: Shelf) -> list[Any]:
    """All that the training depends on."""
    return [*(model.content(f"training:{name}") for name in ("texts", "pairs", "labels")), model.description["seed"]]


def trained_bag(model: Shelf, folder: SearchFolder) -> State:
    """It is trained once for each stored model."""
    finished = {"origin": training_origin(model)}
    saved = load_sealed(folder.bag_encoder)
    if saved and saved[1] == finished:
        return saved[0]
    with folder.building():
        saved = load_sealed(folder.bag_encoder)
        if saved and saved[1] == finished:
            return saved[0]
        state = _trained(model, folder)
        if folder.is_writable:
            save_sealed(folder.bag_encoder, state, finished)
            remove(folder.bag_checkpoint)
        return state


def _trained(model: Shelf, folder: SearchFolder) -> State:
    texts, pairs, labels = _training_rows(model)
    folder.progress.say(f"Training the search on {len(pairs):,} pairs; this is done once for each trained model")
    clusters = components(len(texts), pairs[labels])
    training = Training(texts, clusters, pairs[labels], pairs[~labels], model.description["seed"])
    origin, first = training_origin(model), 0
    if (saved := load_sealed(folder.bag_checkpoint)) and saved[1]["origin"] == origin:
        training.learnt, first = saved[0], saved[1]["batches_done"]
        folder.progress.say(f"  resuming at {first / training.batches:.0%}")
    started = last_save = time.monotonic()
    for done in range(first + 1, training.batches + 1):
        training.step(done - 1)
        now = time.monotonic()
        if now - last_save >= _SECONDS_BETWEEN_SAVES and folder.is_writable:
            save_sealed(folder.bag_checkpoint, training.learnt, {"origin": origin, "batches_done": done})
            last_save = time.monotonic()
        seconds_left = (now - started) / (done - first) * (training.batches - done)
        folder.progress.advance(done / training.batches, seconds_left, ["training the search"])
    return training.state()


def _training_rows(model: Shelf) -> tuple[Texts, np.ndarray, np.ndarray]:
    """The stored texts and pairs also hold the test file's, which are left out."""
    labels = read_column(model.path("training:labels")).astype(bool)
    stored = pq.read_table(model.path("training:pairs")).slice(0, len(labels))
    pairs = np.column_stack([stored[side].to_numpy() for side in ("first", "second")])
    rows = np.sort(np.random.default_rng(model.description["seed"]).permutation(len(labels))[:_MOST_PAIRS])
    used, places = np.unique(pairs[rows], return_inverse=True)
    texts = pq.read_table(model.path("training:texts")).column(0).take(used).combine_chunks()
    return Texts.of(texts), places.reshape(-1, 2), labels[rows]
