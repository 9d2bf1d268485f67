"""A stack's fitted models on a shelf, and predicting new rows with them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from ..errors import InputError
from ..models.learner import Batch, Context, Storable
from ..steps.code import load
from ..steps.quiet import quietly
from ..steps.row_tables import Columns
from ..steps.shelf import Shelf
from .base_rate import BASE_RATE, BaseRate
from .inputs import as_batch
from .metrics import mean_of_folds


class StoredModel:
    """The mean of a model's folds."""

    def __init__(self, shelf: Shelf, entry: Mapping[str, Any], code: str, context: Context) -> None:
        self.name: str = entry["name"]
        self.predictions: list[str] = entry["predictions"]
        self.columns: dict[str, list[str]] = entry["columns"]
        self.folds: list[Storable] = []
        with quietly():
            learner = load(code)
        for fold in shelf.names(f"model:{self.name}:"):
            state = load_file(shelf.path(f"model:{self.name}:{fold}"))
            self.folds.append(BaseRate() if BASE_RATE in state else learner(context, **entry["settings"]))
            self.folds[-1].restore(state)

    def batch(self, features: Mapping[str, Columns], below: Mapping[str, np.ndarray]) -> Batch:
        """Columns are taken by name, so a family may gain some after the model was fitted."""
        columns: list[tuple[str, Any]] = [(name, below[name]) for name in self.predictions]
        for family, names in self.columns.items():
            if lost := set(names) - features[family].keys():
                raise InputError(
                    f"The stored model reads '{lost.pop()}', which '{family}' no longer gives. Retrain it."
                )
            columns += [(name, features[family][name]) for name in names]
        return as_batch(columns, len(self.predictions))

    def predict(self, batch: Batch) -> np.ndarray:
        return mean_of_folds([fold.predict(batch).astype(np.float32) for fold in self.folds])


class StoredStack:
    def __init__(self, shelf: Shelf, learners: Mapping[str, str], files: Mapping[str, Path], threads: int) -> None:
        """`learners` gives each learner's code by its name: a shelf never says what code to load."""
        context = Context(threads=threads, files=files)
        entries: Sequence[Mapping[str, Any]] = shelf.description["models"]
        self.models = [StoredModel(shelf, entry, learners[entry["learner"]], context) for entry in entries]

    def predict(self, features: Mapping[str, Columns]) -> dict[str, np.ndarray]:
        """Each model's probabilities, ending with the top one's."""
        found: dict[str, np.ndarray] = {}
        for model in self.models:
            found[model.name] = model.predict(model.batch(features, found))
        return found
