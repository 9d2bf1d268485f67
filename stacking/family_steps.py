"""The steps that compute a run's features."""

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..data.sources import existing_file
from ..steps.step import Source, Step
from .config import WORD_VECTORS, Config
from .layers import seed_for
from .training_data import TrainingData

if TYPE_CHECKING:
    from .task import Task


class FamilySteps:
    def __init__(
        self, task: "Task", config: Config, data: TrainingData, files: Mapping[str, Path], weights: Callable[[], Step]
    ) -> None:
        """`weights` is asked for only by layer 2's families, once layer 1 is there."""
        self._task, self._config, self._data = task, config, data
        self._pretrained, self._weights = files, weights
        self.steps: dict[str, Step] = {}
        """Those that were asked for so far."""

    def step(self, name: str) -> Step:
        if name not in self.steps:
            self.steps[name] = self._new_step(name)
        return self.steps[name]

    def file(self, name: str) -> Source:
        return self._word_vectors.output() if name == WORD_VECTORS else self._pretrained[name]

    def price(self, microseconds: float, size: float) -> dict[str, Any]:
        """A step's cost and size, from those of a row."""
        rows = self._data.train_rows + self._data.test_rows
        return {"cost": 0.3 + microseconds * rows / 1e6, "size": size * rows}

    def _new_step(self, name: str) -> Step:
        family, data = self._config.families[name], self._data
        own_settings = getattr(self._config, family.settings).model_dump() if family.settings else {}
        settings = {"module": family.module, "views": family.views, "settings": own_settings}
        function, outputs, loads, parts = family.builder, ("parquet",), (family.module,), list(family.parts)
        if function is None:
            function, outputs = f"features.builders.from_{family.reads}:build", ("parquet", "safetensors")
            settings["source"] = self._task.read.source
            loads += (self._task.read.source,)
            parts += [part for part in ("rows", "texts") if part in data.parts]
        if family.reads == "labels":
            parts.append("labels")
        if family.per_fold:
            parts.append("folds")
            settings["folds"] = data.fold_count

        inputs = {part: data.parts[part] for part in parts} | {f"file:{file}": self.file(file) for file in family.files}
        if family.views:
            inputs["prepared"] = self._prepared.output()
        if family.weighted:
            inputs["weights"] = self._weights().output()
        length = data.length if family.views or not family.builder else 1
        return Step(
            f"{self._task.prefix}features/{name}",
            function,
            inputs,
            settings,
            outputs,
            loads,
            seed=seed_for(self._config.seed, name),
            # A pretrained model is loaded once, and uses every core.
            peers=1 if self._pretrained.keys() & family.files else None,
            **self.price(family.cost * length, family.size),
        )

    @cached_property
    def _prepared(self) -> Step:
        inputs, length = {"texts": self._data.parts["texts"]}, self._data.length
        name = f"{self._task.prefix}data/prepared"
        return Step(name, "features.builders.prepared:build", inputs, **self.price(3 * length, 330 * length))

    @cached_property
    def _word_vectors(self) -> Step:
        config, texts = self._config, min(self._data.distinct_texts, 1_000_000)
        inputs: dict[str, Source] = {"prepared": self._prepared.output()}
        function, settings = "train", config.vectors.model_dump()
        if words := config.pretrained.words:
            function, settings = "adopt", {"form": words.format}
            inputs["file"] = existing_file(words.file)
        shown = texts * (config.vectors.epochs or min(max(2_000_000 // texts, 2), 20))
        cost = 1 + shown * self._data.length * (15 + config.vectors.dimensions / 15) / 1e6
        name, code = f"{self._task.prefix}data/word_vectors", f"features.builders.word_vectors:{function}"
        return Step(name, code, inputs, settings, seed=seed_for(config.seed), cost=cost, size=100 * texts)
