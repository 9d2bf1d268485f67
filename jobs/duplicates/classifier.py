"""The stored text-only stack as a scikit-learn classifier."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from ...data.grid import cell_text
from ...data.labels import is_label, means_duplicate
from ...errors import InputError
from ...stacking.request import Request
from ...stacking.run import fit_stored_stack
from ...steps.work import Work
from .model import Model
from .task import TASK


class PairClassifier(ClassifierMixin, BaseEstimator):
    """X has two columns of texts, and y two classes: labels as in a table, or else the later one means duplicate.

    It scores each pair by its texts alone, as `predict` does. `config` is as for `qastack.run`.
    """

    def __init__(self, config: str | Path | dict[str, Any] = "fast", workers: int | None = None) -> None:
        self.config = config
        self.workers = workers

    def fit(self, X: Any, y: Any) -> Self:
        texts = _two_columns(X)
        self.classes_, labels = np.unique(np.ravel(y), return_inverse=True)
        if len(self.classes_) != 2 or len(labels) != len(texts):
            found = f"{len(labels):,} labels of {len(self.classes_):,} classes for {len(texts):,} pairs"
            raise InputError(f"y needs a label for each pair, of two classes in all. It has {found}.")
        self._duplicate_class = _duplicate_class(*map(str, self.classes_))
        labels = (labels == self._duplicate_class).astype(int)
        with TemporaryDirectory() as folder:
            work = Work(Path(folder))
            request = Request.of(TASK, work, train=texts.assign(is_duplicate=labels), config=self.config)
            fit_stored_stack(TASK, request, work, self.workers)
            shelf = [file for file in (work.folder / TASK.shelf).rglob("*") if file.is_file()]
            # As bytes, the model outlives its folder and can be pickled.
            self.files_ = {str(file.relative_to(work.folder)): file.read_bytes() for file in shelf}
        self.n_features_in_, self._opened = 2, None
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        texts = _two_columns(X)
        duplicate = self._model().predict(texts["question1"], texts["question2"]).astype(np.float64)
        return np.column_stack([1 - duplicate, duplicate] if self._duplicate_class else [duplicate, 1 - duplicate])

    def predict(self, X: Any) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def _model(self) -> Model:
        check_is_fitted(self)
        if self._opened is None:
            scratch = TemporaryDirectory()
            for name, content in self.files_.items():
                Path(scratch.name, name).parent.mkdir(parents=True, exist_ok=True)
                Path(scratch.name, name).write_bytes(content)
            self._opened = scratch, Model(scratch.name)
        return self._opened[1]

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_opened": None}

    def __sklearn_tags__(self) -> Tags:
        tags: Any = super().__sklearn_tags__()
        tags.input_tags.string, tags.classifier_tags.multi_class = True, False
        return tags


def _duplicate_class(first: str, second: str) -> int:
    return 0 if is_label(first) and is_label(second) and means_duplicate(first) else 1


def _two_columns(pairs: Any) -> pd.DataFrame:
    frame = pd.DataFrame(pairs)
    if frame.shape[1] != 2:
        raise InputError(f"X needs two columns, one for each text of a pair, and has {frame.shape[1]}.")
    texts = frame.astype(object).where(frame.notna(), None).map(cell_text)
    return texts.set_axis(["question1", "question2"], axis=1).reset_index(drop=True)
