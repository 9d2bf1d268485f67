"""The steps of a run: which families and models it wires together."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ..configs.learners import ModelSettings, Network
from ..configs.schema import LAYER_1, Config
from ..data.sources import existing_file
from ..features.catalog import FAMILIES, module_of
from ..features.neural.device import has_usable_gpu
from ..stacking.layers import Fitted, Model, Rows, best_of, fit, predictions_of, seed_for, top_layers
from ..steps.runner import Runner
from ..steps.step import Source, Step
from .base import Base


def pretrained_folders(config: Config) -> dict[str, Path]:
    """The pretrained models that this configuration needs, downloaded if they are not here yet."""
    needed = {file for model in config.models for file in model.files}
    needed |= {file for model in config.models for name in config.families_of(model) for file in FAMILIES[name].files}
    names = {"pretrained": config.pretrained.cross_encoder, "sentence_encoder": config.pretrained.sentences}
    if needed.isdisjoint(names):
        return {}
    from ..features.neural.checkpoint import locate

    return {file: locate(name) for file, name in names.items() if file in needed}


class Plan:
    def __init__(
        self,
        config: Config,
        base: Base,
        pretrained: Mapping[str, Path],
        projections: Mapping[str, Any] | None = None,
    ) -> None:
        self.config, self.base, self._pretrained = config, base, pretrained
        self.projections = projections or {}
        self.families: dict[str, Step] = {}
        self._pairs = base.train_rows + base.test_rows
        self._graph = {"pairs": base.pairs, "blank": base.blank}
        self._prepared = Step(
            "data/prepared", "features.builders.prepared:build", {"texts": base.texts}, **self._price(3, 330)
        )
        perimeters = Step("data/perimeters", "duplicates.perimeters:assign", self._graph)
        self.rows = Rows(base.labels, base.folds, perimeters.output(), self._pairs, config.folds, config.seed)

        self.models: list[Fitted] = []
        for layer, models in enumerate((config.layer1, config.layer2), start=1):
            self.models += [fit(self._model(name, model, layer), layer, self.rows) for name, model in models.items()]
        self.models += top_layers(
            self.layer(2), self.rows, config.layer3.lasso, config.layer3.ridge, config.layer4.lasso_weight
        )

    def with_labels(self, labels: Path) -> "Plan":
        """The same steps on the same folds, with other labels."""
        return Plan(self.config, replace(self.base, labels=labels), self._pretrained)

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
        inputs = {"sequences": self.family("sequences").output(), **self._pretrained}
        step = Step("data/projections", "duplicates.projecting:project", inputs, {"networks": networks}, outputs=())
        runner.run([step])
        return Plan(self.config, self.base, self._pretrained, runner.cache.facts(step))

    def layer(self, number: int) -> list[Fitted]:
        return [model for model in self.models if model.layer == number]

    def targets(self, prior: list[float]) -> list[Step]:
        """Every model, then the submission if there are test rows."""
        final = {"predictions": self.models[-1].step.output(), "ids": self.base.ids}
        final |= {"labels": self.base.labels, "segments": self.rows.segments}
        submission = Step("submission", "duplicates.submitting:write", final, {"prior": prior}, ("csv",))
        return [model.step for model in self.models] + [submission] * bool(self.base.test_rows)

    def family(self, name: str) -> Step:
        if name in self.families:
            return self.families[name]
        family, module = FAMILIES[name], module_of(name)
        inputs: dict[str, Source] = {"pairs": self.base.pairs} if family.reads == "text" else dict(self._graph)
        inputs |= {"prepared": self._prepared.output()} if family.views else {}
        inputs |= {"weights": self._weights.output()} if family.weighted else {}
        inputs |= {f"file:{file}": self._file(file) for file in family.files}
        own = getattr(self.config, family.settings).model_dump() if family.settings else {}
        settings = {"module": module, "views": family.views, "settings": own}
        if family.reads == "labels":
            inputs["labels"] = self.base.labels
        if family.per_fold:
            inputs["folds"], settings["folds"] = self.base.folds, self.config.folds
        self.families[name] = Step(
            f"features/{name}",
            f"features.builders.{family.builder}:build",
            inputs,
            settings,
            ("parquet", "safetensors") if family.reads == "text" else ("parquet",),
            loads=(module,),
            seed=seed_for(self.config.seed, name),
            **self._price(family.cost, family.size),
        )
        return self.families[name]

    def _model(self, name: str, model: ModelSettings, layer: int) -> Model:
        to_fit, to_predict = model.microseconds()
        fit_rows = self.base.train_rows * (1 - 1 / (model.folds or self.config.folds))
        seconds = 0.1 + (fit_rows * to_fit + (self._pairs - fit_rows) * to_predict) / 1e6
        if found := self.projections.get(f"layer{layer}/{name}"):
            seconds = found["fit_seconds"] + found["predict_seconds"]
        return Model(
            name,
            model.code,
            model.learner_settings(),
            {family: self.family(family).output() for family in self.config.families_of(model)},
            predictions_of(self.layer(1)) if LAYER_1 in model.inputs else {},
            {file: self._file(file) for file in model.files},
            model.folds,
            model.seed,
            seconds,
            alone=isinstance(model, Network) and has_usable_gpu(),
        )

    def _file(self, name: str) -> Source:
        return self._word_vectors.output() if name == "word_vectors" else self._pretrained[name]

    @cached_property
    def _word_vectors(self) -> Step:
        inputs: dict[str, Source] = {"prepared": self._prepared.output()}
        function, settings = "train", self.config.vectors.model_dump()
        if words := self.config.pretrained.words:
            function, settings = "adopt", {"form": words.format}
            inputs["file"] = existing_file(words.file)
        seed, code = seed_for(self.config.seed), f"features.builders.word_vectors:{function}"
        return Step("data/word_vectors", code, inputs, settings, seed=seed, **self._price(200, 120))

    @cached_property
    def _weights(self) -> Step:
        """Never from a model that reads labels: a neighbouring edge's prediction would hand a row its own."""
        blind = [model for model in self.layer(1) if not self.config.reads_labels(self.config.layer1[model.name])]
        return best_of(blind, self.rows, "data/edge_weights")

    def _price(self, microseconds: float, size: float) -> dict[str, Any]:
        return {"cost": 0.3 + microseconds * self._pairs / 1e6, "size": size * self._pairs}
