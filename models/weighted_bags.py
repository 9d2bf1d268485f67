"""Logistic regression on bags whose terms are weighted first, and on any dense columns beside them."""

import numpy as np
from scipy import sparse
from scipy.special import expit

from .design import Design
from .learner import Batch, Context, State

# Added to naive Bayes's weights, so that a term which says nothing alone can still count beside others.
_LEAST_WEIGHT = 0.25
# Scaled dense columns are far larger than a bag's terms, and would escape the penalty.
_DENSE_SCALE = 0.1
_FEW_ROWS = 1000


class WeightedBags:
    """With `naive_bayes`, a term weighs more the more its rate differs between the labels; with `idf`, the rarer."""

    def __init__(self, context: Context, l2: float, weighting: str) -> None:
        self._seed, self._l2, self._weighting = context.seed, l2, weighting

    def fit(self, batch: Batch, labels: np.ndarray) -> None:
        from sklearn.linear_model import LogisticRegression

        self._design = Design.of(batch, fewest_rows=1 if len(batch) < _FEW_ROWS else 2)
        dense, bags = self._design.parts(batch)
        self._terms = self._term_weights(bags, labels).astype(np.float32)
        weighted = sparse.diags_array(1 / self._lengths(bags)) @ bags @ sparse.diags_array(self._terms)
        rows = sparse.hstack([sparse.csr_array(dense * _DENSE_SCALE), weighted], format="csr")
        model = LogisticRegression(C=1 / self._l2, solver="liblinear", dual=True, tol=0.1, random_state=self._seed)
        model.fit(rows, labels)
        of_dense, of_terms = np.split(model.coef_[0], [dense.shape[1]])
        self._dense_weights = np.r_[of_dense * _DENSE_SCALE, model.intercept_]
        self._bag_weights = (of_terms * self._terms).astype(np.float32)

    def predict(self, batch: Batch) -> np.ndarray:
        dense, bags = self._design.parts(batch)
        of_bags = bags @ self._bag_weights / self._lengths(bags)
        return expit(of_bags + dense @ self._dense_weights[:-1] + self._dense_weights[-1])

    def state(self) -> State:
        return self._design.state() | {"terms": self._terms, "dense": self._dense_weights, "bags": self._bag_weights}

    def restore(self, state: State) -> None:
        self._design = Design.restored(state)
        self._terms, self._dense_weights, self._bag_weights = state["terms"], state["dense"], state["bags"]

    def _term_weights(self, bags: sparse.csr_array, labels: np.ndarray) -> np.ndarray:
        in_positives, in_negatives = (1 + (labels == label).astype(np.float32) @ bags for label in (1, 0))
        if self._weighting == "idf":
            return 1 + np.log((1 + len(labels)) / (in_positives + in_negatives - 1))
        odds = in_positives / in_positives.sum() / (in_negatives / in_negatives.sum())
        return _LEAST_WEIGHT + np.abs(np.log(odds))

    def _lengths(self, bags: sparse.csr_array) -> np.ndarray:
        """Naive Bayes's weights are left out of the length, so that a row of telling terms stays a telling row."""
        squares = _squared_weights(bags, self._terms) if self._weighting == "idf" else np.diff(bags.indptr)
        return np.sqrt(np.maximum(squares, 1), dtype=np.float32)


def _squared_weights(bags: sparse.csr_array, terms: np.ndarray) -> np.ndarray:
    return sparse.csr_array((terms[bags.indices] ** 2, bags.indices, bags.indptr), bags.shape).sum(axis=1)
