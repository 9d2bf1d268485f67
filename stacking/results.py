"""What a run, or a look at its work folder, gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..steps.cache import Cache
from ..steps.step import with_ancestors
from .layers import Fitted
from .plan import Plan

if TYPE_CHECKING:
    import numpy as np
    from pandas import DataFrame


@dataclass(frozen=True)
class ModelScore:
    """A model's out-of-fold scores. Each is an attribute too, as in `cv_log_loss` or `cv_map`."""

    layer: int
    name: str
    scores: Mapping[str, Any]
    seconds: float
    """Summed over its folds."""
    file: Path = field(repr=False)

    @classmethod
    def of(cls, model: Fitted, cache: Cache) -> "ModelScore":
        seconds = sum(map(cache.seconds, model.folds))
        return cls(model.layer, model.name, cache.facts(model.step), seconds, cache.path(model.step.output()))

    def __getattr__(self, name: str) -> Any:
        if name == "scores" or name not in self.scores:
            raise AttributeError(f"a model's score has no {name!r}")
        return self.scores[name]

    def figures(self) -> dict[str, Any]:
        return {"layer": self.layer, "name": self.name, **self.scores, "seconds": self.seconds}

    def out_of_fold(self) -> "np.ndarray":
        """A probability for each training row, in the file's order. With several classes, a column for each."""
        return self._predictions()[0]

    def test_predictions(self) -> "np.ndarray":
        return self._predictions()[1]

    def _predictions(self) -> "list[np.ndarray]":
        from .predictions import read_predictions

        if not self.file.exists():
            raise InputError(f"The predictions of {self.name} are no longer in the cache. Run it again.")
        return [part[:, 0] if part.shape[1] == 1 else part for part in read_predictions(self.file)]


@dataclass(frozen=True)
class Outcome:
    work: Path
    record: Path | None
    """This run's own folder under `runs`, which later runs leave alone. None after `only`."""
    models: list[ModelScore] = field(repr=False)
    """In layer order, ending with the final blend."""
    computed: list[str] = field(repr=False)
    """The steps that were not taken from the cache."""
    plan: Plan = field(repr=False)

    def features(self) -> "DataFrame":
        """The dense features: a row for each training row, and then for each test row.

        `.loc["train"]` and `.loc["test"]` give the two tables. A column is named as in `overlap_words_shared`. A
        training row's label features are out of fold: they hide the labels of that row's whole fold.
        """
        from .feature_table import feature_table

        cache, computed = self.plan.cache, set(with_ancestors(self.plan.targets()))
        sources = {name: source for name, source in self.plan.feature_sources().items() if source.step in computed}
        paths = {name: cache.path(source) for name, source in sources.items()}
        if not all(path.exists() for path in paths.values()):
            raise InputError("This run's features are no longer in the cache. Run it again.")
        return feature_table(paths, cache.path(self.plan.data.parts["folds"]))

    def scores(self) -> "DataFrame":
        import pandas as pd

        rows = [model.figures() for model in self.models]
        return pd.DataFrame([{key: value for key, value in row.items() if not isinstance(value, list)} for row in rows])
