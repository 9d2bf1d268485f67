"""Logistic regression from scikit-learn, solved exactly or by SGD, on dense columns, sparse bags or both."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression, SGDClassifier

from .design import Design
from .learner import Batch, Context


class Logistic:
    def __init__(self, context: Context, l2: float) -> None:
        self._seed, self._l2 = context.seed, l2

    def fit(self, batch: Batch, labels: np.ndarray) -> None:
        self._design = Design(batch)
        self._model = self._estimator(batch).fit(self._design(batch), labels)

    def predict(self, batch: Batch) -> np.ndarray:
        return self._model.predict_proba(self._design(batch))[:, 1]

    def _estimator(self, batch: Batch) -> Any:
        solver, tolerance = ("newton-cholesky", 1e-3) if batch.bags is None else ("liblinear", 1e-2)
        return LogisticRegression(C=1 / self._l2, solver=solver, tol=tolerance, random_state=self._seed)


class SGD(Logistic):
    def __init__(self, context: Context, l2: float, epochs: int, learning_rate: float) -> None:
        super().__init__(context, l2)
        self._epochs, self._learning_rate = epochs, learning_rate

    def _estimator(self, batch: Batch) -> Any:
        # A step moves the logit by the rate times the row's squared length, so the rate is divided by that.
        length = 1 + batch.dense.shape[1] + (0 if batch.bags is None else batch.bags.nnz / len(batch))
        return SGDClassifier(
            "log_loss",
            alpha=self._l2 / len(batch),
            learning_rate="constant",
            eta0=self._learning_rate / length,
            average=True,
            max_iter=self._epochs,
            tol=None,
            random_state=self._seed,
        )
