"""The stored text-only stack, which scores pairs that no run has seen."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
from joblib import cpu_count

from ...data.texts import as_texts
from ...errors import InputError
from ...features.pair.applying import with_plain_cases
from ...features.pair.rows import text_pairs
from ...stacking.stored_stack import StoredStack, shelf_of
from ...steps.shelf import Shelf
from ...steps.threads import in_chunks
from ...steps.work import Work
from .explaining import Explanation, explanations
from .results import Threshold
from .task import TASK

_EXPLAINED_AT_ONCE = 128
_PAIRS_AT_ONCE, _BYTES_AT_ONCE = 8192, 4_000_000


def model_shelf(work: Work) -> Shelf:
    return shelf_of(TASK, work.folder)


class Model:
    def __init__(self, work: str | Path = "work") -> None:
        self._stack = StoredStack.of(TASK, work, threads=cpu_count())
        description = self._stack.shelf.description
        self.cv_log_loss: float = description["cv_log_loss"]
        self.thresholds = [Threshold(**found) for found in description["thresholds"]]

    def predict(self, first: Iterable[str], second: Iterable[str]) -> np.ndarray:
        """The probability that each text of `first` duplicates its partner in `second`."""
        left, right = as_texts(first), as_texts(second)
        if len(left) != len(right):
            raise InputError(f"{len(left):,} first texts cannot be paired with {len(right):,} second texts.")
        size = int(np.clip(_BYTES_AT_ONCE * len(left) // (left.nbytes + right.nbytes + 1), 256, _PAIRS_AT_ONCE))
        if not len(left):
            return np.empty(0, np.float32)
        return np.concatenate(in_chunks(lambda span: self._predict(left[span], right[span]), len(left), size))

    def explain(self, first: str | Iterable[str], second: str | Iterable[str]) -> Explanation | list[Explanation]:
        """The families and the words that moved a pair's score. Two lists of texts give a list."""
        if isinstance(first, str) and isinstance(second, str):
            return self._explained(as_texts([first]), as_texts([second]))[0]
        return self._explained(as_texts(first), as_texts(second))

    def _explained(self, left: pa.Array, right: pa.Array) -> list[Explanation]:
        probabilities = self.predict(left, right)

        def of(span: slice) -> list[Explanation]:
            return explanations(self._stack, left[span], right[span], probabilities[span])

        return list(chain.from_iterable(in_chunks(of, len(left), _EXPLAINED_AT_ONCE))) if len(left) else []

    def _predict(self, left: pa.Array, right: pa.Array) -> np.ndarray:
        pairs = text_pairs(left, right, self._stack.files)
        return with_plain_cases(self._stack.predict(pairs)[:, 0], left, right)
