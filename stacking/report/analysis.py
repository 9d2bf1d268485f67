"""The figures that the report shows, from a finished run's out-of-fold predictions."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...errors import InputError
from ...features.row_source import RowSource
from ...steps.code import load
from ...steps.row_tables import read_column
from ...steps.step import with_ancestors
from ..objectives import Objective
from ..plan import Plan
from ..precision import Curve
from ..predictions import link, read_predictions
from ..results import ModelScore

_BINS = 10
_CURVE_POINTS = 300
_ERRORS = 25
_CORRELATED_MODELS = 20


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
    texts: list[str]
    label: str
    predicted: str


class Analysis:
    def __init__(self, plan: Plan) -> None:
        cache = plan.cache
        for step in with_ancestors(model.step for model in plan.models):
            if (state := cache.state(step)) != "cached":
                remedy = f"Use {plan.task.command} first."
                raise InputError(f"A report needs a finished run, but {step.name} is {state}. {remedy}")
        self.data, self._source = plan.data, plan.task.read.source
        self.objective: Objective = load(plan.task.objective)
        self.models = [ModelScore.of(model, cache) for model in plan.models]
        self._parts = {name: cache.path(part) for name, part in plan.data.parts.items()}
        self._labels = read_column(self._parts["labels"])
        self._groups = self._training_part("groups")
        self._final = read_predictions(self.models[-1].file)[0]
        self._losses = {model.file: float(self._row_losses(model).mean()) for model in self.models}
        self._importances = {
            (model.layer, model.name): [cache.facts(step).get("importance", {}) for step in model.folds] or [{}]
            for model in plan.models
        }

    def loss(self, model: ModelScore) -> float:
        return self._losses[model.file]

    def layers(self) -> list[list[ModelScore]]:
        """Each layer's models, best first."""
        ranked = sorted(self.models, key=self.loss)
        return [[model for model in ranked if model.layer == layer + 1] for layer in range(self.models[-1].layer)]

    def gains(self) -> list[Gain]:
        below, gains = self._losses_of(self.objective.base_rate(self._labels, self._final.shape[1])), []
        # The rows of a list share one loss, so only the lists are independent.
        cases = len(self._labels if self._groups is None else np.unique(self._groups))
        for best, *_ in self.layers():
            losses = self._row_losses(best)
            gained = below - losses
            gains.append(Gain(best, gained.mean(), 1.96 * gained.std() / cases**0.5))
            below = losses
        return gains

    def correlations(self) -> tuple[list[ModelScore], np.ndarray]:
        """Between the logits of the best models of layers 1 and 2. NaN for a model that predicts a constant."""
        models = [model for layer in self.layers()[:2] for model in layer[: _CORRELATED_MODELS // 2]]
        with np.errstate(invalid="ignore", divide="ignore"):
            return models, np.corrcoef([link(read_predictions(model.file)[0]).ravel() for model in models])

    def calibration(self) -> list[tuple[float, float, int]]:
        """For each tenth of the scale that has predictions: their mean, the labels' mean, and their number."""
        width, predicted = self._final.shape[1], self._final.ravel()
        actual = self._labels if width == 1 else np.eye(width)[self._labels].ravel()
        bins = np.minimum(predicted * _BINS, _BINS - 1).astype(int)
        masks = (bins == number for number in np.unique(bins))
        return [(float(predicted[rows].mean()), float(actual[rows].mean()), int(rows.sum())) for rows in masks]

    def precision_against_recall(self) -> list[tuple[float, float]]:
        """Recall and precision, at a few hundred thresholds. Empty unless the task is judged by them."""
        if "cv_average_precision" not in self.models[-1].scores:
            return []
        curve = Curve.of(self._labels, self._final[:, 0])
        steps = np.unique(np.searchsorted(curve.recall, np.linspace(0, 1, _CURVE_POINTS + 1)[1:]))
        return list(zip(curve.recall[steps].tolist(), curve.precision[steps].tolist(), strict=True))

    def importances(self) -> list[tuple[ModelScore, dict[str, float]]]:
        """For the best boosted model of each layer: each input's share of its gain, largest first."""
        found = []
        for layer in self.layers()[:2]:
            if model := next((model for model in layer if self._importances[model.layer, model.name][0]), None):
                folds = self._importances[model.layer, model.name]
                shares = {name: float(np.mean([fold.get(name, 0) for fold in folds])) for name in folds[0]}
                found.append((model, dict(sorted(shares.items(), key=lambda entry: -entry[1]))))
        return found

    def segments(self) -> list[tuple[str, int, float, dict[str, Any]]]:
        """Each one's name, rows, mean label and scores."""
        segments = self._training_part("segments")
        masks = {name: segments == number for number, name in enumerate(self.data.facts.get("segment_names", []))}
        return [
            (name, int(rows.sum()), float(self._labels[rows].mean()), self._scores_of(rows))
            for name, rows in masks.items()
            if rows.any()
        ]

    def mistakes(self) -> list[Mistake]:
        """The rows whose label was given the least probability."""
        classes, labels = self.data.classes, self._labels
        misses = 1 - self._final[np.arange(len(labels)), labels] if classes else np.abs(labels - self._final[:, 0])
        rows = np.argsort(-misses, kind="stable")[:_ERRORS]
        source: RowSource = load(self._source)(self._parts, [], {}, 0)
        texts = zip(*(side.to_pylist() for side in source.texts_of(rows)), strict=True)

        def mistake(row: int, own_texts: tuple[str, ...]) -> Mistake:
            if classes:
                return Mistake(row + 1, list(own_texts), classes[labels[row]], classes[self._final[row].argmax()])
            return Mistake(row + 1, list(own_texts), f"{labels[row]:.2g}", f"{self._final[row, 0]:.4f}")

        return list(map(mistake, rows.tolist(), texts))

    @property
    def has_row_numbers(self) -> bool:
        """Rows that are ranked are stored list by list, and not in the file's order."""
        return self._groups is None

    def _training_part(self, name: str) -> np.ndarray | None:
        return read_column(self._parts[name])[: len(self._labels)] if name in self._parts else None

    def _row_losses(self, model: ModelScore) -> np.ndarray:
        return self._losses_of(read_predictions(model.file)[0])

    def _losses_of(self, predictions: np.ndarray) -> np.ndarray:
        return self.objective.row_losses(self._labels, predictions, self._groups)

    def _scores_of(self, rows: np.ndarray) -> dict[str, Any]:
        return self.objective.scores(self._labels[rows], self._final[rows], None)
