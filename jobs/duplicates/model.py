"""The stored text-only stack, which scores pairs that no run has seen."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from joblib import cpu_count

from ...data.fields import Field, FieldHeadings, texts_as_fields
from ...data.texts import as_texts
from ...errors import InputError
from ...features.pair.rows import text_pairs
from ...stacking.stored_stack import StoredStack, shelf_of
from ...steps.shelf import Shelf
from ...steps.threads import in_chunks
from ...steps.work import Work
from .explaining import Explanation, explanations
from .guard import overruled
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
        self._field_headings: list[FieldHeadings] = description.get("field_headings", [])
        self.tolerated: list[str] | None = description.get("tolerated")
        """The kinds of contrast that the training labels treat as duplicates. `predict` holds the others apart."""

    def predict(self, first: Iterable[str], second: Iterable[str], fields: Sequence[Field] = ()) -> np.ndarray:
        """The probability that each text of `first` duplicates its partner in `second`.

        A model that was trained on several fields does best through `qastack.predict`, which finds them in a table.
        """
        left, right = _sides(first, second)
        if not len(left):
            return np.empty(0, np.float32)
        size = int(np.clip(_BYTES_AT_ONCE * len(left) // (left.nbytes + right.nbytes + 1), 256, _PAIRS_AT_ONCE))
        return np.concatenate(self._in_chunks(self._predict, left, right, fields, size))

    def explain(
        self, first: str | Iterable[str], second: str | Iterable[str], fields: Sequence[Field] = ()
    ) -> Explanation | list[Explanation]:
        """The families and the words that moved a pair's score. Two lists of texts give a list."""
        if isinstance(first, str) and isinstance(second, str):
            return self._in_chunks(self._explain, *_sides([first], [second]), fields, 1)[0][0]
        left, right = _sides(first, second)
        parts = self._in_chunks(self._explain, left, right, fields, _EXPLAINED_AT_ONCE) if len(left) else []
        return list(chain.from_iterable(parts))

    def _predict(self, left: pa.Array, right: pa.Array, fields: list[Field]) -> np.ndarray:
        pairs = text_pairs(left, right, self._stack.files, fields)
        return overruled(self._stack.predict(pairs)[:, 0], left, right, self.tolerated)

    def _explain(self, left: pa.Array, right: pa.Array, fields: list[Field]) -> list[Explanation]:
        return explanations(self._stack, left, right, fields, self._predict(left, right, fields))

    def _in_chunks(
        self, work: Callable[..., Any], left: pa.Array, right: pa.Array, fields: Sequence[Field], size: int
    ) -> list:
        fields = fields or texts_as_fields(self._field_headings, left, right)

        def of(span: slice) -> Any:
            return work(left[span], right[span], [field.take(np.arange(span.start, span.stop)) for field in fields])

        return in_chunks(of, len(left), size)


def _sides(first: Iterable[str], second: Iterable[str]) -> tuple[pa.Array, pa.Array]:
    left, right = as_texts(first), as_texts(second)
    if len(left) != len(right):
        raise InputError(f"{len(left):,} first texts cannot be paired with {len(right):,} second texts.")
    return left, right
