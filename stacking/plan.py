"""The steps of a run: which families and models it wires together."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from ..configs.learners import GATE_MODEL, Estimator, ModelSettings, Network
from ..configs.own import split_plugin
from ..configs.strict import unknown
from ..errors import InputError
from ..features.neural.device import has_usable_gpu
from ..steps.cache import Cache
from ..steps.progress import Progress
from ..steps.runner import Runner
from ..steps.step import Output, Source, Step
from .config import LAYER_1, Config
from .family_steps import FamilySteps
from .layers import Fitted, ModelPlan, Rows, best_of, fit, predictions_of
from .request import Request
from .training_data import TrainingData

if TYPE_CHECKING:
    from .task import Task

Settings = TypeVar("Settings", bound=Config)


@dataclass(eq=False)
class Plan(Generic[Settings]):
    task: "Task"
    request: Request
    config: Settings
    data: TrainingData
    pretrained: Mapping[str, Path]
    cache: Cache
    projections: Mapping[str, Any] = field(default_factory=dict)
    """Each network's token limit, epochs and time, by its step's name."""

    def __post_init__(self) -> None:
        task, data, offered = self.task, self.data, self.config
        config = self.config = offered.limited_to({*data.has, *self.request.files, *self.pretrained})
        if not config.layer1 or (offered.layer2 and not config.layer2):
            raise InputError("No model of the configuration can read this table. Try --config fast.")
        if config.needs_weights and not config.leaving_out().edge_weighers:
            raise InputError("The weighted graph needs a layer 1 model that reads no label features.")
        self.families = FamilySteps(task, config, data, self.pretrained, cache(self._edge_weights))
        parts = {name: data.parts[name] for name in ("labels", "folds", "groups", "segments") if name in data.parts}
        count, width = data.train_rows + data.test_rows, len(data.classes) or 1
        self.rows = Rows(parts, count, config.folds, config.seed, task.objective, width)
        self.training_rows = replace(self.rows, count=data.train_rows, test=False)
        self._skips_test_rows = self.request.cv_only and data.test_rows > 0

        self.models: list[Fitted] = []
        for layer, models in config.layers.items():
            self.models += [self.fitted(name, model, layer) for name, model in models.items()]
        for layer, blenders in enumerate(task.top, start=len(config.layers) + 1):
            below = predictions_of(self.layer(layer - 1))
            for blender in blenders:
                model = ModelPlan(blender.name, blender.name, blender.code, blender.settings(config), predictions=below)
                model = replace(model, stored=self.is_stored(blender.name, layer))
                rows = self.training_rows if self._skips_test_rows else self.rows
                self.models.append(fit(model, layer, rows, self.place(blender.name, layer)))
        self.stored = self.stored_models()

    def layer(self, number: int) -> list[Fitted]:
        return [model for model in self.models if model.layer == number]

    def place(self, name: str, layer: int) -> str:
        """A model's step's name. Where only one layer is configured, the names leave its number out."""
        if self.config.layer2:
            return f"{self.task.prefix}layer{layer}/{name}"
        return self.task.prefix + (name if layer == 1 else f"top/{name}")

    def targets(self) -> list[Step]:
        if self.request.only is None:
            return [model.step for model in (*self.models, *self.stored)] + self.closing_steps()
        if self.asked_models:
            return [model.step for model in self.asked_models]
        if self.request.only == "features":
            return [step for step in self.families.steps.values() if "weights" not in step.inputs]
        name = self.request.only.removeprefix("features/")
        return [self.families.steps.get(name) or self.families.step(name)]

    @property
    def asked_models(self) -> list[Fitted]:
        """All of them, or the one that the request names, or none if it asks only for features."""
        only = self.request.only
        if only is None:
            return self.models
        if only in ("features", *(f"features/{name}" for name in {*self.config.families, *self.families.steps})):
            return []
        return [self.model_named(only, "--only")]

    def model_named(self, name: str, flag: str) -> Fitted:
        """As in `layer1/mlp`, or by its name alone if no other layer has that name."""
        models = {f"layer{model.layer}/{model.name}": model for model in self.models}
        named = [model for full, model in models.items() if name in (full, model.name, model.step.name)]
        if len(named) > 1:
            raise InputError(f"{flag}: several layers have a '{name}'. Name one, as in layer{named[0].layer}/{name}.")
        if not named:
            raise InputError(f"{flag}: {unknown('model', name, list(models))}")
        return named[0]

    def with_labels(self, labels: Path) -> Self:
        """The same steps on the same folds, with other labels."""
        return replace(self, data=replace(self.data, parts={**self.data.parts, "labels": labels}))

    def keeping(self, parts: Collection[str]) -> Self:
        return replace(self, config=self.config.keeping(parts))

    def projected(self, runner: Runner) -> Self:
        """The same plan, with the networks' costs worked out from the texts."""
        networks = {
            self.place(name, layer): {
                "learner": model.learner,
                "settings": model.learner_settings(),
                "folds": model.folds or self.config.folds,
            }
            for layer, models in self.config.layers.items()
            for name, model in models.items()
            if isinstance(model, Network)
        }
        if not networks:
            return self
        inputs = {"sequences": self.families.step("sequences").output(), **self.pretrained}
        name = f"{self.task.prefix}data/projections"
        step = Step(name, "stacking.network_costs:project", inputs, {"networks": networks}, outputs=())
        runner.run([step])
        return replace(self, projections=runner.cache.facts(step))

    def fitted(self, name: str, model: ModelSettings, layer: int) -> Fitted:
        place = self.place(name, layer)

        def on(rows: Rows) -> Fitted:
            planned = self.model_plan(name, model, place, self.layer(1), rows)
            return fit(replace(planned, stored=self.is_stored(name, layer)), layer, rows, place)

        whole = on(self.rows)
        # Test pairs are edges of the graph, so their weights bear on the cross-validation.
        weighs = layer == 1 and self.config.needs_weights and name in self.config.edge_weighers
        if self._skips_test_rows and not weighs and not self.cache.is_finished(whole.step):
            return on(self.training_rows)
        return whole

    def model_plan(self, name: str, model: ModelSettings, place: str, below: list[Fitted], rows: Rows) -> ModelPlan:
        families = self.config.families_of(model)
        below = below if LAYER_1 in model.inputs else []
        settings = model.learner_settings()
        files: Mapping[str, Source] = {file: self.families.file(file) for file in model.files}
        if isinstance(model, Estimator):
            settings["estimator"], files = split_plugin(model.estimator)

        columns = len(below) * rows.width + sum(family.columns for family in families.values())
        bags = self.data.length * sum(family.form == "sparse" for family in families.values())
        fit_rows = self.data.train_rows * (1 - 1 / (model.folds or self.config.folds))
        seconds = rows.width * model.seconds(fit_rows, rows.count - fit_rows, columns, bags)
        if projection := self.projections.get(place):
            seconds = projection["fit_seconds"] + projection["predict_seconds"]
        elif model.gate:
            seconds *= min(1, model.gate.rows / fit_rows)
        if model.gate:
            # Each inner fold's gate is fitted on the other two, and predicts every row outside the training rows.
            seconds += 3 * GATE_MODEL.seconds(fit_rows * 2 / 3, rows.count - fit_rows * 2 / 3, columns, bags)
        return ModelPlan(
            name,
            model.learner,
            model.code,
            settings,
            {family: self.families.step(family).output() for family in families},
            predictions_of(below),
            files,
            model.folds,
            model.seed,
            seconds,
            alone=isinstance(model, Network) and has_usable_gpu(),
        )

    def _edge_weights(self) -> Step:
        """Never from a model that reads labels: a neighbouring edge's prediction would hand a row its own."""
        weighers = [model for model in self.layer(1) if model.name in self.config.edge_weighers]
        return best_of(weighers, self.rows, f"{self.task.prefix}data/edge_weights")

    # A job's subclass may replace what follows.

    def feature_sources(self) -> dict[str, Output]:
        return {name: step.output() for name, step in self.families.steps.items()}

    def scored_step(self, model: Fitted) -> Step:
        """The step whose scores are shown for the model."""
        return model.step

    def is_stored(self, name: str, layer: int) -> bool:
        return True

    def stored_models(self) -> list[Fitted]:
        """The models that score new rows, ending with the one that reads the others."""
        return self.models

    def closing_steps(self) -> list[Step]:
        """What else a run computes, once the models are fitted."""
        return []

    def notices(self) -> list[str]:
        """What the run says before its long work."""
        return self.data.understood

    def shelf_extras(self) -> tuple[dict[str, Any], dict[str, Source]]:
        """Further entries of the stored model's description, and further files."""
        return {}, {}

    def conclude(self, scores: dict[str, Any], progress: Progress) -> Path | None:
        """Hand over what the closing steps made, and add to the scores. Returns the submission, if there is one."""
        return None
