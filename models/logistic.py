"""Logistic regression from scikit-learn, on dense columns, sparse bags or both."""

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from .known_columns import KnownColumns
from .learner import Batch, Context
from .scaling import Scaler


class Logistic:
    def __init__(self, context: Context, l2: float) -> None:
        self._model = LogisticRegression(C=1 / l2, tol=1e-3, random_state=context.seed)

    def fit(self, batch: Batch, labels: np.ndarray) -> None:
        self._scale = Scaler(batch.dense)
        self._narrow = None if batch.bags is None else KnownColumns(batch.bags)
        solver = {"solver": "newton-cholesky"} if self._narrow is None else {"solver": "liblinear", "tol": 1e-2}
        self._model.set_params(**solver).fit(self._design(batch), labels)

    def predict(self, batch: Batch) -> np.ndarray:
        return self._model.predict_proba(self._design(batch))[:, 1]

    def _design(self, batch: Batch) -> np.ndarray | sparse.csr_array:
        dense = self._scale(batch.dense)
        if self._narrow is None or batch.bags is None:
            return dense
        return sparse.hstack([sparse.csr_array(dense), self._narrow(batch.bags)], format="csr")
