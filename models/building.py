"""Building the learner for one fit, so that every learner serves every objective."""

from typing import Any

import numpy as np

from .base_rate import BASE_RATE, BaseRate
from .learner import Batch, Context, State, Storable, nested, under

Settings = dict[str, Any]


def fitted_learner(kind: Any, context: Context, settings: Settings, batch: Batch, labels: np.ndarray) -> Any:
    has_one_label = context.width == 1 and len(np.unique(labels)) < 2
    learner = BaseRate() if has_one_label else _new(kind, context, settings)
    learner.fit(batch, labels)
    return learner


def restored_learner(kind: Any, context: Context, settings: Settings, state: State) -> Storable:
    learner = BaseRate() if BASE_RATE in state else _new(kind, context, settings)
    learner.restore(state)
    return learner


def _new(kind: Any, context: Context, settings: Settings) -> Any:
    if context.width == 1 or getattr(kind, "handles_classes", False):
        return kind(context, **settings)
    return OneAgainstTheRest(kind, context, settings)


class OneAgainstTheRest:
    """Several classes, from a learner that gives one probability: a fit for each class."""

    def __init__(self, kind: Any, context: Context, settings: Settings) -> None:
        self._classes = range(context.width)
        self._recipe = kind, Context(context.seed, context.threads, context.files), settings

    def fit(self, batch: Batch, labels: np.ndarray) -> None:
        self._fits = [fitted_learner(*self._recipe, batch, (labels == one).astype(np.int8)) for one in self._classes]

    def predict(self, batch: Batch) -> np.ndarray:
        chances = np.column_stack([fit.predict(batch) for fit in self._fits]) + 1e-9
        return chances / chances.sum(axis=1, keepdims=True)

    def state(self) -> State:
        states = [nested(f"class{one}", fit.state()) for one, fit in enumerate(self._fits)]
        return {name: array for state in states for name, array in state.items()}

    def restore(self, state: State) -> None:
        self._fits = [restored_learner(*self._recipe, under(f"class{one}", state)) for one in self._classes]
