"""The steps of a stack. It knows rows, folds, segments, labels and named inputs, and nothing of their meaning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from zlib import crc32

from ..steps.step import Source, Step


@dataclass(frozen=True)
class Rows:
    labels: Source
    folds: Source
    segments: Source
    count: int
    """Of the training and the test rows together."""
    fold_count: int
    seed: int
    metric: str = "stacking.metrics:cross_validated"
    groups: Source | None = None
    """Each row's list, where rows are ranked against each other."""
    test: bool = True
    """Whether the test rows are predicted."""

    @property
    def inputs(self) -> dict[str, Source]:
        return {"labels": self.labels, "folds": self.folds} | ({"groups": self.groups} if self.groups else {})


@dataclass(frozen=True)
class ModelPlan:
    name: str
    learner: str
    settings: Mapping[str, Any]
    features: Mapping[str, Source] = field(default_factory=dict)
    predictions: Mapping[str, Source] = field(default_factory=dict)
    files: Mapping[str, Source] = field(default_factory=dict)
    folds: int | None = None
    """A divisor of the run's folds, for a costly model that merges them."""
    seed: int = 0
    cost: float = 0.2
    """Expected core-seconds for one fold."""
    alone: bool = False
    """Whether each fold needs the machine to itself, as on a GPU."""
    stored: bool = False
    """Whether each fold also writes what it learnt."""
    drift: Source | None = None
    """Names the feature columns that it may not read."""


@dataclass(frozen=True, eq=False)
class Fitted:
    """A model's steps: one for each fold, and one that joins their predictions."""

    name: str
    layer: int
    folds: list[Step]
    step: Step


def seed_for(*parts: object) -> int:
    return crc32(repr(parts).encode()) >> 1


def fit(model: ModelPlan, layer: int, rows: Rows, place: str | None = None) -> Fitted:
    count = model.folds or rows.fold_count
    named = {"features": model.features, "predictions": model.predictions, "file": model.files}
    inputs = {f"{kind}:{name}": source for kind, sources in named.items() for name, source in sources.items()}
    inputs |= {"drift": model.drift} if model.drift else {}
    place = place or f"layer{layer}/{model.name}"
    settings = {"learner": model.learner, "settings": dict(model.settings), "folds": count, "test": rows.test}
    folds = [
        Step(
            f"{place}/fold{fold}",
            "stacking.fit_fold:fit_fold",
            rows.inputs | inputs | {"segments": rows.segments},
            settings | {"fold": fold},
            ("parquet", "safetensors") if model.stored else ("parquet",),
            loads=(model.learner,),
            seed=seed_for(rows.seed, model.seed, place, fold),
            cost=model.cost,
            size=4 * rows.count,
            peers=1 if model.alone else count,
        )
        for fold in range(count)
    ]
    parts = {f"fold:{fold}": step.output() for fold, step in enumerate(folds)}
    whole = Step(place, "stacking.gather:gather", rows.inputs | parts, {"metric": rows.metric}, loads=(rows.metric,))
    return Fitted(model.name, layer, folds, whole)


def predictions_of(models: Sequence[Fitted]) -> dict[str, Source]:
    return {model.name: model.step.output() for model in models}


def best_of(models: Sequence[Fitted], rows: Rows, name: str) -> Step:
    inputs = {f"predictions:{model}": source for model, source in predictions_of(models).items()}
    for model in models:
        inputs |= {f"folds_of_{model.name}:{fold}": step.output() for fold, step in enumerate(model.folds)}
    inputs |= {"labels": rows.labels, "folds": rows.folds}
    return Step(name, "stacking.best:choose_best", inputs, {"folds": rows.fold_count}, ("safetensors",))


def top_layers(
    layer2: Sequence[Fitted], rows: Rows, lasso: float, ridge: float, lasso_weight: float | None
) -> list[Fitted]:
    """Layer 3's lasso and ridges, then layer 4's blend of the two."""
    below = predictions_of(layer2)
    layer3 = [
        fit(ModelPlan("lasso", "models.lasso:Lasso", {"penalty": lasso}, predictions=below), 3, rows),
        fit(ModelPlan("ridges", "models.ridges:Ridges", {"penalty": ridge}, predictions=below), 3, rows),
    ]
    blend = ModelPlan("blend", "models.blend:Blend", {"first_weight": lasso_weight}, predictions=predictions_of(layer3))
    return [*layer3, fit(blend, 4, rows)]
