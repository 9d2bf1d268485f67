"""The steps of a run: which families and models it wires together."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..configs.learners import ModelSettings, Network
from ..configs.schema import LAYER_1, Config
from ..data.sources import Sources, existing_file
from ..features.catalog import FAMILIES, module_of
from ..features.neural.device import has_usable_gpu
from ..stacking.layers import Fitted, Model, Rows, best_of, fit, predictions_of, seed_for, top_layers
from ..steps.step import Source, Step

PARTS = ("texts.parquet", "blank.parquet", "pairs.parquet", "labels.parquet", "ids.parquet")


@dataclass(frozen=True)
class Base:
    """The checked input, its folds, and its size."""

    texts: Source
    blank: Source
    pairs: Source
    labels: Source
    ids: Source
    folds: Source
    train_rows: int = 0
    test_rows: int = 0

    @classmethod
    def of(cls, reading: Step, folds: Step, train_rows: int = 0, test_rows: int = 0) -> "Base":
        texts, blank, pairs, labels, ids = (reading.output(part) for part in PARTS)
        return cls(texts, blank, pairs, labels, ids, folds.output(), train_rows, test_rows)


def reading_step(sources: Sources, columns: str | None) -> Step:
    inputs = {"train": sources.train} | {f"test:{number}": path for number, path in enumerate(sources.tests)}
    inputs |= {"ids": sources.sample_submission} if sources.sample_submission else {}
    settings = {"names": [path.name for path in sources.files], "columns": columns}
    return Step("data/pairs", "duplicates.reading:read", inputs, settings, PARTS)


def folds_step(reading: Step, config: Config) -> Step:
    inputs = {part: reading.output(f"{part}.parquet") for part in ("pairs", "blank", "labels")}
    return Step(
        "data/folds", "duplicates.folds:assign", inputs, {"folds": config.folds}, seed=seed_for(config.seed)
    )


def pretrained_folders(config: Config) -> dict[str, Path]:
    """The pretrained models that this configuration needs, downloaded if they are not here yet."""
    needed = {file for model in config.models for file in model.files}
    needed |= {
        file for model in config.models for name in config.families_of(model) for file in FAMILIES[name].files
    }
    names = {"pretrained": config.pretrained.cross_encoder, "sentence_encoder": config.pretrained.sentences}
    if needed.isdisjoint(names):
        return {}
    from ..features.neural.checkpoint import locate

    return {file: locate(name) for file, name in names.items() if file in needed}


class Plan:
    def __init__(self, config: Config, base: Base, pretrained: Mapping[str, Path]) -> None:
        self.config, self.base, self._pretrained = config, base, pretrained
        self.families: dict[str, Step] = {}
        self._graph = {"pairs": base.pairs, "blank": base.blank}
        self._prepared = Step(
            "data/prepared", "features.builders.prepared:build", {"texts": base.texts}, cost=self._cost(15)
        )
        self.perimeters = Step("data/perimeters", "duplicates.perimeters:assign", self._graph)
        self._rows = Rows(base.labels, base.folds, self.perimeters.output(), config.folds, config.seed)

        self.models: list[Fitted] = []
        for layer, models in enumerate((config.layer1, config.layer2), start=1):
            self.models += [
                fit(self._model(name, model), layer, self._rows) for name, model in models.items()
            ]
        self.models += top_layers(
            self.layer(2), self._rows, config.layer3.lasso, config.layer3.ridge, config.layer4.lasso_weight
        )
        final = {"predictions": self.models[-1].step.output(), "ids": base.ids}
        self.submission = Step("submission", "duplicates.submitting:write", final, outputs=("csv",))

    def layer(self, number: int) -> list[Fitted]:
        return [model for model in self.models if model.layer == number]

    @property
    def targets(self) -> list[Step]:
        return [model.step for model in self.models] + [self.submission] * bool(self.base.test_rows)

    def family(self, name: str) -> Step:
        if name in self.families:
            return self.families[name]
        family, module = FAMILIES[name], module_of(name)
        inputs: dict[str, Source] = (
            {"pairs": self.base.pairs} if family.reads == "text" else dict(self._graph)
        )
        inputs |= {"prepared": self._prepared.output()} if family.views else {}
        inputs |= {"weights": self._weights.output()} if family.weighted else {}
        inputs |= {f"file:{file}": self._file(file) for file in family.files}
        own = getattr(self.config, family.settings).model_dump() if family.settings else {}
        settings = {"module": module, "views": family.views, "settings": own}
        if family.reads == "labels":
            inputs |= {"labels": self.base.labels, "folds": self.base.folds}
            settings |= {"folds": self.config.folds}
        self.families[name] = Step(
            f"features/{name}",
            f"features.builders.from_{family.reads}:build",
            inputs,
            settings,
            ("parquet", "safetensors") if family.reads == "text" else ("parquet",),
            loads=(module,),
            seed=seed_for(self.config.seed, name),
            cost=self._cost(family.cost),
        )
        return self.families[name]

    def _model(self, name: str, model: ModelSettings) -> Model:
        to_fit, to_predict = model.microseconds()
        held_out = self.base.train_rows / (model.folds or self.config.folds)
        return Model(
            name,
            model.code,
            model.learner_settings(),
            {family: self.family(family).output() for family in self.config.families_of(model)},
            predictions_of(self.layer(1)) if LAYER_1 in model.inputs else {},
            {file: self._file(file) for file in model.files},
            model.folds,
            model.seed,
            0.1
            + ((self.base.train_rows - held_out) * to_fit + (held_out + self.base.test_rows) * to_predict)
            / 1e6,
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
        return Step("data/word_vectors", code, inputs, settings, seed=seed, cost=self._cost(150))

    @cached_property
    def _weights(self) -> Step:
        """Never from a model that reads labels: a neighbouring edge's prediction would hand a row its own."""
        blind = [
            model for model in self.layer(1) if not self.config.reads_labels(self.config.layer1[model.name])
        ]
        return best_of(blind, self._rows, "data/edge_weights")

    def _cost(self, microseconds: float) -> float:
        return 0.3 + microseconds * (self.base.train_rows + self.base.test_rows) / 1e6
