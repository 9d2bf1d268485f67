"""A costly learner behind a gate: a cheap model that answers for the rows of which it is sure.

The gate is fitted here, on the same training rows as the costly learner, so it has seen no label of the predicted fold.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import expit, softmax

from .learner import Batch, Context, State, nested, under

if TYPE_CHECKING:
    from .building import Recipe

INNER_FOLDS = 3
_SMALLEST = 1e-6


class Cascade:
    """About `rows` training rows pass the gate."""

    def __init__(self, context: Context, gate: "Recipe", costly: "Recipe", rows: int) -> None:
        self._width, self._gate, self._costly, self._rows = context.width, gate, costly, rows

    def fit(self, batch: Batch, labels: np.ndarray) -> None:
        # A gate is too sure of the rows that it was fitted on, so each row is judged by a gate that lacked it.
        slices = np.arange(len(batch)) if batch.slices is None else np.unique(batch.slices, return_inverse=True)[1]
        inner, logits = slices % INNER_FOLDS, np.empty((len(batch), self._width))
        self._gates = []
        for fold in range(INNER_FOLDS):
            learnt, judged = np.flatnonzero(inner != fold), np.flatnonzero(inner == fold)
            self._gates.append(self._gate.fitted(_without_texts(batch).take(learnt), labels[learnt]))
            logits[judged] = _logits(self._gates[-1].predict(_without_texts(batch).take(judged)))
        self._threshold = np.quantile(_sureness(logits), min(1, self._rows / len(batch)))
        passed = np.flatnonzero(_sureness(logits) <= self._threshold)
        self._model = self._costly.fitted(_behind_gate(batch.take(passed), logits[passed]), labels[passed])

    def predict(self, batch: Batch) -> np.ndarray:
        """The threshold is fixed, so a row's prediction does not depend on the other rows."""
        logits = np.mean([_logits(gate.predict(_without_texts(batch))) for gate in self._gates], axis=0)
        predictions = expit(logits[:, 0]) if self._width == 1 else softmax(logits, axis=1)
        passed = np.flatnonzero(_sureness(logits) <= self._threshold)
        if len(passed):
            predictions[passed] = self._model.predict(_behind_gate(batch.take(passed), logits[passed]))
        return predictions

    def state(self) -> State:
        state = nested("costly", self._model.state()) | {"threshold": np.array([self._threshold])}
        for fold, gate in enumerate(self._gates):
            state |= nested(f"gate{fold}", gate.state())
        return state

    def restore(self, state: State) -> None:
        self._gates = [self._gate.restored(under(f"gate{fold}", state)) for fold in range(INNER_FOLDS)]
        self._model, self._threshold = self._costly.restored(under("costly", state)), state["threshold"][0]


def _logits(predictions: np.ndarray) -> np.ndarray:
    inside = np.clip(predictions, _SMALLEST, 1 - _SMALLEST)
    return np.log(inside) if inside.ndim == 2 else np.log(inside / (1 - inside))[:, None]


def _sureness(logits: np.ndarray) -> np.ndarray:
    return np.abs(logits[:, 0]) if logits.shape[1] == 1 else logits.max(axis=1)


def _without_texts(batch: Batch) -> Batch:
    return replace(batch, texts={})


def _behind_gate(batch: Batch, logits: np.ndarray) -> Batch:
    """A network reads only the texts, and learns what to add to the gate's logits. Others get them as columns."""
    logits = logits.astype(np.float32)
    if batch.texts:
        return replace(batch, dense=batch.dense[:, :0], bags=None, offsets=logits)
    return replace(batch, dense=np.column_stack([logits, batch.dense]))
