"""The steps of a stack. It knows rows, folds, segments, labels and named inputs, and nothing of their meaning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from zlib import crc32

from ..steps.step import Source, Step


@dataclass(frozen=True)
class Rows:
    parts: Mapping[str, Source]
    """`labels` and `folds`, and perhaps `groups` and `segments`."""
    count: int
    """Of the training and the test rows together."""
    fold_count: int
    seed: int
    objective: str
    width: int
    test: bool = True
    """Whether the test rows are predicted."""


@dataclass(frozen=True)
class ModelPlan:
    name: str
    learner: str
    code: str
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
    learner: str
    layer: int
    folds: list[Step]
    step: Step


def seed_for(*parts: object) -> int:
    return crc32(repr(parts).encode()) >> 1


def fit(model: ModelPlan, layer: int, rows: Rows, place: str) -> Fitted:
    count = model.folds or rows.fold_count
    named = {"features": model.features, "predictions": model.predictions, "file": model.files}
    inputs = {f"{kind}:{name}": source for kind, sources in named.items() for name, source in sources.items()}
    if model.drift:
        inputs["drift"] = model.drift
    settings = {"learner": model.code, "settings": dict(model.settings), "folds": count}
    folds = [
        Step(
            f"{place}/fold{fold}",
            "stacking.fit_fold:fit_fold",
            {**rows.parts, **inputs},
            settings | {"fold": fold, "test": rows.test, "width": rows.width},
            ("parquet", "safetensors") if model.stored else ("parquet",),
            loads=(model.code,),
            seed=seed_for(rows.seed, model.seed, place, fold),
            cost=model.cost,
            size=4 * rows.count * rows.width,
            peers=1 if model.alone else count,
        )
        for fold in range(count)
    ]
    inputs = {**rows.parts} | {f"fold:{fold}": step.output() for fold, step in enumerate(folds)}
    whole = Step(place, "stacking.gather:gather", inputs, {"objective": rows.objective}, loads=(rows.objective,))
    return Fitted(model.name, model.learner, layer, folds, whole)


def predictions_of(models: Sequence[Fitted]) -> dict[str, Source]:
    return {model.name: model.step.output() for model in models}


def best_of(models: Sequence[Fitted], rows: Rows, name: str) -> Step:
    inputs = {f"predictions:{model}": source for model, source in predictions_of(models).items()}
    for model in models:
        inputs |= {f"folds_of_{model.name}:{fold}": step.output() for fold, step in enumerate(model.folds)}
    inputs |= {part: rows.parts[part] for part in ("labels", "folds")}
    return Step(name, "stacking.best:choose_best", inputs, {"folds": rows.fold_count}, ("safetensors",))
