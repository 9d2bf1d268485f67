"""The search's trained parts: questions to vectors, and pairs to probabilities."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from filelock import FileLock, Timeout
from safetensors.numpy import load_file

from ...configs.learners import MLP
from ...features.catalog import PAIR_FAMILIES
from ...features.core.texts import Texts
from ...features.pair.applying import with_plain_cases
from ...stacking.metrics import logit, sigmoid
from ...stacking.stored_stack import StoredStack
from ...steps.files import PARTIAL, remove
from ...steps.progress import Progress
from ...steps.shelf import Shelf
from ...steps.threads import in_chunks
from ...steps.work import Work
from ..duplicates.model import model_shelf
from .columns import PAIRS_AT_ONCE, closeness, pair_columns
from .pretrained import frozen_vectors
from .training import origin, train
from .vectors import Vectors

LIKELY = 0.5
"""From this probability up, a question is shown as a likely duplicate."""
# Labelled pairs teach that some topics are all duplicates, which says little of which candidate is nearest. So the
# network's logit is averaged with one from the vectors alone. On held-out training pairs that cut misses by 30%.
_CLOSENESS_SLOPE = 20


@contextmanager
def building(work: Work, progress: Progress) -> Iterator[None]:
    """One process at a time trains the ranker or changes the index's files."""
    work.search.mkdir(exist_ok=True)
    lock = FileLock(work.search / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        progress.say(f"Waiting for another command that is indexing in {work.folder}")
        lock.acquire()
    try:
        for left_over in list(work.search.rglob(f".*{PARTIAL}")):
            remove(left_over)
        yield
    finally:
        lock.release()


class Reranker:
    """It is trained on first use, and again once a run has stored another model."""

    def __init__(self, work: Work, progress: Progress) -> None:
        model, folder = model_shelf(work), work.search / "ranker"

        def current() -> Shelf | None:
            shelf = Shelf(folder, "It is then trained again.") if Shelf.exists(folder) else None
            return shelf if shelf and shelf.description["trained_on"] == origin(model) else None

        if not current():
            with building(work, progress):
                if not current():
                    train(model, folder, progress)
        shelf = Shelf(folder, "It is then trained again.")
        self.identity = shelf.content("encoder")
        self._usual_closeness, frozen = shelf.description["usual_closeness"], None
        if shelf.names("file:"):
            frozen = frozen_vectors(*shelf.entry("file:encoder"), shelf.description["prefix"], work.search, progress)
        self.vectors = Vectors(load_file(shelf.path("encoder")), frozen)
        self._states = {name: load_file(shelf.path(f"family:{name}")) for name in shelf.names("family:")}
        self._stack = StoredStack(shelf, PAIR_FAMILIES, {"mlp": MLP.code}, threads=1)

    def probabilities(self, texts: Texts, vectors: np.ndarray, pairs: np.ndarray) -> np.ndarray:
        """`pairs` are rows of `texts` and `vectors`, the text that sorts first being first."""

        def of(span: slice) -> np.ndarray:
            columns = pair_columns(self._states, texts, vectors, pairs[span])
            by_vectors = _CLOSENESS_SLOPE * (closeness(columns) - self._usual_closeness)
            found = sigmoid((logit(self._stack.predictions(columns)["reranker"][:, 0]) + by_vectors) / 2)
            return with_plain_cases(found, *map(texts.take, pairs[span].T))

        return np.concatenate(in_chunks(of, len(pairs), PAIRS_AT_ONCE)) if len(pairs) else np.empty(0, np.float32)
