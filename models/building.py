"""Building the learner for one fit, so that every learner serves every objective and can stand behind a gate."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..steps.code import load
from .base_rate import BASE_RATE, BaseRate
from .cascade import Cascade
from .learner import Batch, Context, State, Storable, nested, under


@dataclass(frozen=True)
class Recipe:
    kind: Any
    context: Context
    settings: dict[str, Any]

    def fitted(self, batch: Batch, labels: np.ndarray) -> Any:
        has_one_label = self.context.width == 1 and len(np.unique(labels)) < 2
        learner = BaseRate() if has_one_label else self._new()
        learner.fit(batch, labels)
        return learner

    def restored(self, state: State) -> Storable:
        learner = BaseRate() if BASE_RATE in state else self._new()
        learner.restore(state)
        return learner

    def _new(self) -> Any:
        settings = dict(self.settings)
        if gate := settings.pop("gate", None):
            quiet = replace(self.context, progress=Context.progress)
            cheap = Recipe(load("models.mlp:MLP"), quiet, gate["settings"])
            return Cascade(self.context, cheap, replace(self, settings=settings), gate["rows"])
        if self.context.width == 1 or getattr(self.kind, "handles_classes", False):
            return self.kind(self.context, **settings)
        return OneAgainstTheRest(self)


class OneAgainstTheRest:
    """Several classes, from a learner that gives one probability: a fit for each class."""

    def __init__(self, recipe: Recipe) -> None:
        context = recipe.context
        self._classes = range(context.width)
        self._binary = replace(recipe, context=Context(context.seed, context.threads, context.files))

    def fit(self, batch: Batch, labels: np.ndarray) -> None:
        self._fits = [self._binary.fitted(batch, (labels == one).astype(np.int8)) for one in self._classes]

    def predict(self, batch: Batch) -> np.ndarray:
        chances = np.column_stack([fit.predict(batch) for fit in self._fits]) + 1e-9
        return chances / chances.sum(axis=1, keepdims=True)

    def state(self) -> State:
        states = [nested(f"class{one}", fit.state()) for one, fit in enumerate(self._fits)]
        return {name: array for state in states for name, array in state.items()}

    def restore(self, state: State) -> None:
        self._fits = [self._binary.restored(under(f"class{one}", state)) for one in self._classes]
