"""A user's scikit-learn-compatible classifier."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.base import clone

from ..steps.plugins import load_plugin
from .design import Design
from .learner import Batch, Context


class Estimator:
    def __init__(self, context: Context, estimator: str, parameters: dict[str, Any], scale: bool) -> None:
        loaded, self._scale = load_plugin(estimator, context.files), scale
        if hasattr(loaded, "fit") and not isinstance(loaded, type):
            # An estimator that was given as an object may be fitted already, on rows of the predicted fold.
            self._model = clone(loaded, safe=False)
            if parameters:
                self._model.set_params(**parameters)
        else:
            self._model = loaded(**parameters)
        given = self._model.get_params() if hasattr(self._model, "get_params") else {}
        supplied = {"random_state": context.seed, "n_jobs": context.threads}
        # Within a pipeline, these are named as in `svc__random_state`.
        unset = {key: key.rpartition("__")[2] for key, value in given.items() if value is None}
        if missing := {key: supplied[name] for key, name in unset.items() if name in supplied}:
            self._model.set_params(**missing)

    def fit(self, batch: Batch, labels: np.ndarray) -> None:
        self._design = Design.of(batch) if self._scale or batch.bags is not None else None
        self._model.fit(self._rows(batch), labels)

    def predict(self, batch: Batch) -> np.ndarray:
        """The next layer calibrates what is only a margin or a regression."""
        rows = self._rows(batch)
        if hasattr(self._model, "predict_proba"):
            return np.asarray(self._model.predict_proba(rows))[:, 1]
        if hasattr(self._model, "decision_function"):
            return expit(self._model.decision_function(rows))
        return np.clip(self._model.predict(rows), 0.01, 0.99)

    def _rows(self, batch: Batch) -> np.ndarray | sparse.csr_array:
        return self._design(batch) if self._design else batch.dense
