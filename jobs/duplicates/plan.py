"""The steps of a run: which families and models it wires together."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from ...configs.learners import Estimator, ModelSettings, Network, Predictions
from ...configs.own import split_plugin
from ...configs.schema import LAYER_1, Config, Kept
from ...data.sources import existing_file
from ...features.catalog import FAMILIES, group_of
from ...features.neural.device import has_usable_gpu
from ...stacking.layers import Fitted, ModelPlan, Rows, best_of, fit, predictions_of, top_layers
from ...steps.cache import Cache
from ...steps.runner import Runner
from ...steps.step import Step
from .base import Base
from .families import Families

TEXT_ONLY = "text_only"
_PADDED = 3


def pretrained_folders(config: Config) -> dict[str, Path]:
    """The pretrained models that this configuration needs, downloaded if they are not here yet."""
    needed = {file for model in config.models for file in model.files}
    needed |= {file for model in config.models for name in config.families_of(model) for file in FAMILIES[name].files}
    if not (names := config.pretrained.named_for(needed)):
        return {}
    from ...features.neural.checkpoint import locate

    return {file: locate(name) for file, name in names.items()}


@dataclass(eq=False)
class Plan:
    config: Config
    base: Base
    pretrained: Mapping[str, Path]
    projections: Mapping[str, Any] = field(default_factory=dict)
    cv_only: Cache | None = None
    """Given if test rows are not to be predicted. A model that has predicted them in this cache is not refitted."""

    def __post_init__(self) -> None:
        config = self.config = self.config.with_folds(self.base.fold_count)
        base = self.base
        self.families = Families(config, base, self.pretrained, cache(self._edge_weights))
        perimeters = Step(
            "data/perimeters", "jobs.duplicates.perimeters:assign", {"pairs": base.pairs, "blank": base.blank}
        )
        count = base.train_rows + base.test_rows
        self.rows = Rows(base.labels, base.folds, perimeters.output(), count, config.folds, config.seed)
        self._training_rows = replace(self.rows, count=base.train_rows, test=False)
        top_rows = self._training_rows if self.cv_only and base.test_rows else self.rows

        self.models: list[Fitted] = []
        for layer, models in enumerate((config.layer1, config.layer2), start=1):
            self.models += [self._fitted(name, model, layer) for name, model in models.items()]
        self.models += top_layers(
            self.layer(2), top_rows, config.layer3.lasso, config.layer3.ridge, config.layer4.lasso_weight
        )
        below = [model for model in self.layer(1) if model.name in config.text_only_layer1]
        top = self._model(TEXT_ONLY, config.text_only, TEXT_ONLY, below, self._training_rows)
        self.text_only = [*below, fit(replace(top, stored=True), 2, self._training_rows, TEXT_ONLY)]
        """The models that can score a lone pair, ending with the one that reads the others."""
        judged = {"labels": base.labels, "predictions": self.text_only[-1].step.output()}
        self.thresholds = Step("data/thresholds", "jobs.duplicates.thresholds:choose", judged, outputs=())

    def with_labels(self, labels: Path) -> "Plan":
        """The same steps on the same folds, with other labels."""
        return replace(self, base=replace(self.base, labels=labels))

    def keeping(self, kept: Kept | None) -> "Plan":
        return replace(self, config=self.config.keeping(kept))

    def projected(self, runner: Runner) -> "Plan":
        """The same plan, with the networks' costs worked out from the texts."""
        networks = {
            f"layer{layer}/{name}": {
                "learner": model.learner,
                "settings": model.learner_settings(),
                "folds": model.folds or self.config.folds,
            }
            for layer, models in enumerate((self.config.layer1, self.config.layer2), start=1)
            for name, model in models.items()
            if isinstance(model, Network)
        }
        if not networks:
            return self
        inputs = {"sequences": self.families["sequences"], **self.pretrained}
        step = Step(
            "data/projections", "jobs.duplicates.projecting:project", inputs, {"networks": networks}, outputs=()
        )
        runner.run([step])
        return replace(self, projections=runner.cache.facts(step))

    def layer(self, number: int) -> list[Fitted]:
        return [model for model in self.models if model.layer == number]

    @cached_property
    def drift(self) -> Step | None:
        """Not for a test file so large that it may be padded, as Kaggle's is, with pairs that are never scored."""
        config = self.config
        read = {name for model in config.models for name in config.families_of(model)}
        names = [name for name in FAMILIES if name in read and group_of(name) in ("text", "graph")]
        if not (config.hide_drift and 0 < self.base.test_rows <= _PADDED * self.base.train_rows and names):
            return None
        inputs = {"labels": self.base.labels} | {f"features:{name}": self.families[name] for name in names}
        return Step(
            "data/drift", "stacking.drift:find_drift", inputs, outputs=("drift.json",), cost=self.rows.count * 1e-5
        )

    @property
    def submits(self) -> bool:
        return bool(self.base.test_rows) and not self.cv_only

    def targets(self, prior: list[float]) -> list[Step]:
        """Every model, then the submission if there is one."""
        final = {"predictions": self.models[-1].step.output(), "ids": self.base.ids}
        final |= {"labels": self.base.labels, "segments": self.rows.segments}
        submission = Step("submission", "jobs.duplicates.submitting:write", final, {"prior": prior}, ("csv",))
        return [*(model.step for model in self.models), self.thresholds] + [submission] * self.submits

    def _fitted(self, name: str, model: ModelSettings, layer: int) -> Fitted:
        place, base = f"layer{layer}/{name}", self.base
        if isinstance(model, Predictions):
            inputs = self.rows.inputs | {
                "file": existing_file(model.file),
                "ids": base.ids,
                "train_ids": base.train_ids,
            }
            settings = {"name": Path(model.file).name, "metric": self.rows.metric}
            return Fitted(name, layer, [], Step(place, "jobs.duplicates.exchange:adopt", inputs, settings))

        def fitted(rows: Rows) -> Fitted:
            stored = layer == 1 and name in self.config.text_only_layer1
            one = self._model(name, model, place, self.layer(1), rows)
            reads_columns = any(FAMILIES[family].form == "dense" for family in self.config.families_of(model))
            drift = self.drift.output() if self.drift and reads_columns and not stored else None
            return fit(replace(one, stored=stored, drift=drift), layer, rows)

        whole = fitted(self.rows)
        # Test pairs are edges of the graph, so their weights bear on the cross-validation.
        weighs = layer == 1 and self.config.needs_weights and name in self.config.edge_weighers
        if not self.cv_only or not base.test_rows or weighs or self.cv_only.is_finished(whole.step):
            return whole
        return fitted(self._training_rows)

    def _model(self, name: str, model: ModelSettings, place: str, below: list[Fitted], rows: Rows) -> ModelPlan:
        families, own = self.config.families_of(model), self.config.own_families_of(model)
        below = below if LAYER_1 in model.inputs else []
        settings, files = model.learner_settings(), {file: self.families.file(file) for file in model.files}
        if isinstance(model, Estimator):
            settings["estimator"], files = split_plugin(model.estimator)

        columns = len(below) + len(own) + sum(FAMILIES[family].columns for family in families)
        fit_rows = self.base.train_rows * (1 - 1 / (model.folds or self.config.folds))
        seconds = model.seconds(fit_rows, rows.count - fit_rows, columns, "bags" in families)
        if found := self.projections.get(place):
            seconds = found["fit_seconds"] + found["predict_seconds"]
        return ModelPlan(
            name,
            model.code,
            settings,
            {family: self.families[family] for family in families + own},
            predictions_of(below),
            dict(files),
            model.folds,
            model.seed,
            seconds,
            alone=isinstance(model, Network) and has_usable_gpu(),
        )

    def _edge_weights(self) -> Step:
        """Never from a model that reads labels: a neighbouring edge's prediction would hand a row its own."""
        weighers = [model for model in self.layer(1) if model.name in self.config.edge_weighers]
        return best_of(weighers, self.rows, "data/edge_weights")
