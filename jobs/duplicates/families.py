"""The steps that compute a run's features."""

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from ...configs.own import OWN_COLUMNS, split_plugin
from ...configs.schema import Config
from ...data.sources import existing_file
from ...features.catalog import FAMILIES, module_of
from ...stacking.layers import seed_for
from ...steps.step import Source, Step
from .base import Base

# The mean length of the texts for which the catalog gives costs.
_SHORT_TEXT_BYTES = 62


class Families:
    def __init__(self, config: Config, base: Base, pretrained: Mapping[str, Path], weights: Callable[[], Step]) -> None:
        """`weights` is asked for only by layer 2's families, once layer 1 is there."""
        self._config, self._base, self._pretrained, self._weights = config, base, pretrained, weights
        self.steps: dict[str, Step] = {}
        self._length = max(0.5, base.text_bytes / _SHORT_TEXT_BYTES)
        price = self._price(3 * self._length, 330 * self._length)
        self._prepared = Step("data/prepared", "features.builders.prepared:build", {"texts": base.texts}, **price)

    def __getitem__(self, name: str) -> Source:
        return self._base.numbers if name == OWN_COLUMNS else self.step(name).output()

    def step(self, name: str) -> Step:
        if name not in self.steps:
            self.steps[name] = self._built_in(name) if name in FAMILIES else self._own(name)
        return self.steps[name]

    def file(self, name: str) -> Source:
        return self._word_vectors.output() if name == "word_vectors" else self._pretrained[name]

    def _built_in(self, name: str) -> Step:
        family, module, base = FAMILIES[name], module_of(name), self._base
        inputs: dict[str, Source] = {"pairs": base.pairs} | ({} if family.reads == "text" else {"blank": base.blank})
        inputs |= {"prepared": self._prepared.output()} if family.views else {}
        inputs |= {"weights": self._weights().output()} if family.weighted else {}
        inputs |= {f"file:{file}": self.file(file) for file in family.files}
        own = getattr(self._config, family.settings).model_dump() if family.settings else {}
        settings = {"module": module, "views": family.views, "settings": own}
        if family.reads == "labels":
            inputs["labels"] = base.labels
        if family.per_fold:
            inputs["folds"], settings["folds"] = base.folds, base.fold_count
        return Step(
            f"features/{name}",
            f"features.builders.{family.builder}:build",
            inputs,
            settings,
            ("parquet", "safetensors") if family.reads == "text" else ("parquet",),
            loads=(module,),
            seed=seed_for(self._config.seed, name),
            **self._price(family.cost * (self._length if family.views else 1), family.size),
        )

    def _own(self, name: str) -> Step:
        function, files = split_plugin(self._config.own.features[name])
        inputs = {"texts": self._base.texts, "pairs": self._base.pairs}
        inputs |= {f"code:{module}": file for module, file in files.items()}
        code = "features.builders.from_function:build"
        return Step(f"features/{name}", code, inputs, {"function": function}, **self._price(20, 20))

    @cached_property
    def _word_vectors(self) -> Step:
        config, texts = self._config, min(self._base.distinct_texts, 1_000_000)
        inputs: dict[str, Source] = {"prepared": self._prepared.output()}
        function, settings = "train", config.vectors.model_dump()
        if words := config.pretrained.words:
            function, settings = "adopt", {"form": words.format}
            inputs["file"] = existing_file(words.file)
        shown = texts * (config.vectors.epochs or min(max(2_000_000 // texts, 2), 20))
        cost = 1 + shown * self._length * (15 + config.vectors.dimensions / 15) / 1e6
        code, seed = f"features.builders.word_vectors:{function}", seed_for(config.seed)
        return Step("data/word_vectors", code, inputs, settings, seed=seed, cost=cost, size=100 * texts)

    def _price(self, microseconds: float, size: float) -> dict[str, Any]:
        pairs = self._base.train_rows + self._base.test_rows
        return {"cost": 0.3 + microseconds * pairs / 1e6, "size": size * pairs}
