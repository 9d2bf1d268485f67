"""The figures that the report shows, from a finished run's out-of-fold predictions."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from ....errors import InputError
from ....stacking.metrics import logit, measure, row_losses
from ....steps.row_tables import read_column
from ....steps.step import with_ancestors
from ....steps.work import Work
from ..results import ModelScore
from ..status import last_plan

_BINS = 10
_ERRORS = 25
_CORRELATED_MODELS = 20
_PERIMETERS = ("Neither question recurs", "One question recurs", "Both questions recur")


@dataclass(frozen=True)
class Gain:
    model: ModelScore
    gain: float
    """Over the best model of the layer below, or for layer 1 over the base rate."""
    margin: float
    """Half of a 95% interval."""


@dataclass(frozen=True)
class Mistake:
    row: int
    first: str
    second: str
    label: int
    probability: float


class Analysis:
    def __init__(self, folder: Path) -> None:
        work = Work(folder)
        plan, cache = last_plan(work), work.cache
        for step in with_ancestors(model.step for model in plan.models):
            if (state := cache.state(step)) != "cached":
                raise InputError(f"A report needs a finished run, but {step.name} is {state}. Use `qastack run` first.")
        self.understood = plan.base.understood
        self.models = [ModelScore.of(model, cache) for model in plan.models]
        self._labels = read_column(cache.path(plan.base.labels))
        self._final = self.models[-1].out_of_fold()
        self._segments = read_column(cache.path(plan.rows.segments))[: len(self._labels)]
        self._pairs, self._texts = cache.path(plan.base.pairs), cache.path(plan.base.texts)
        self._importances = {
            (model.layer, model.name): [cache.facts(step).get("importance", {}) for step in model.folds] or [{}]
            for model in plan.models
        }

    def layers(self) -> list[list[ModelScore]]:
        """Each layer's models, best first."""
        ranked = sorted(self.models, key=lambda model: model.cv_log_loss)
        return [[model for model in ranked if model.layer == layer] for layer in range(1, 5)]

    def gains(self) -> list[Gain]:
        below, gains = row_losses(self._labels, np.full(len(self._labels), self._labels.mean())), []
        for best, *_ in self.layers():
            losses = row_losses(self._labels, best.out_of_fold())
            gained = below - losses
            gains.append(Gain(best, gained.mean(), 1.96 * gained.std() / len(gained) ** 0.5))
            below = losses
        return gains

    def correlations(self) -> tuple[list[ModelScore], np.ndarray]:
        """Between the logits of the best models of layers 1 and 2. NaN for a model that predicts a constant."""
        models = [model for layer in self.layers()[:2] for model in layer[: _CORRELATED_MODELS // 2]]
        with np.errstate(invalid="ignore", divide="ignore"):
            return models, np.corrcoef([logit(model.out_of_fold()) for model in models])

    def calibration(self) -> list[tuple[float, float, int]]:
        """For each tenth of the scale that has rows: the mean prediction, the share of duplicates, the rows."""
        bins = np.minimum(self._final * _BINS, _BINS - 1).astype(int)
        masks = (bins == number for number in np.unique(bins))
        return [(float(self._final[rows].mean()), float(self._labels[rows].mean()), int(rows.sum())) for rows in masks]

    def importances(self) -> list[tuple[ModelScore, dict[str, float]]]:
        """For the best boosted model of each layer: each input's share of its gain, largest first."""
        found = []
        for layer in self.layers()[:2]:
            if model := next((model for model in layer if self._importances[model.layer, model.name][0]), None):
                folds = self._importances[model.layer, model.name]
                shares = {name: float(np.mean([fold.get(name, 0) for fold in folds])) for name in folds[0]}
                found.append((model, dict(sorted(shares.items(), key=lambda entry: -entry[1]))))
        return found

    def perimeters(self) -> list[tuple[str, int, float, dict[str, float]]]:
        masks = {name: self._segments == number for number, name in enumerate(_PERIMETERS)}
        return [
            (name, int(rows.sum()), float(self._labels[rows].mean()), measure(self._labels[rows], self._final[rows]))
            for name, rows in masks.items()
            if rows.any()
        ]

    def mistakes(self) -> list[Mistake]:
        rows = np.argsort(-row_losses(self._labels, self._final), kind="stable")[:_ERRORS]
        texts = pq.read_table(self._texts).column(0)
        first, second = (texts.take(read_column(self._pairs, side)[rows]).to_pylist() for side in ("first", "second"))
        fields = (rows + 1).tolist(), first, second, self._labels[rows].tolist(), self._final[rows].tolist()
        return [Mistake(*values) for values in zip(*fields, strict=True)]
