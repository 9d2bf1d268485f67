"""A whole configuration, checked against the families and learners of its task."""

from collections.abc import Collection, Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, PrivateAttr, ValidationInfo, field_validator, model_validator

from ..configs.learners import Estimator, ModelSettings
from ..configs.models import as_learner, enabled_models
from ..configs.strict import MOST_FOLDS, Strict, unknown
from ..configs.word_vectors import Pretrained, Vectors
from ..features.family import GROUPS, Family

LAYER_1, WORD_VECTORS = "layer1", "word_vectors"
_LAYERS = (LAYER_1, "layer2")
_KINDS = ("features", *_LAYERS)

Models = dict[
    str, Annotated[ModelSettings, BeforeValidator(lambda given, info: as_learner(given, info.context.learners))]
]


class Config(Strict):
    """Validate it with its `Task` as the context. A part is a family or a model, named as in `layer1/mlp`."""

    seed: int = 0
    folds: int = Field(default=5, ge=2, le=MOST_FOLDS)
    features: list[str]
    vectors: Vectors = Field(default_factory=Vectors)
    pretrained: Pretrained = Field(default_factory=Pretrained)
    layer1: Models = Field(min_length=1)
    layer2: Models = Field(default_factory=dict)

    _families: Mapping[str, Family] = PrivateAttr()

    @property
    def families(self) -> Mapping[str, Family]:
        return self._families

    @property
    def layers(self) -> dict[int, dict[str, ModelSettings]]:
        return {1: self.layer1, 2: self.layer2} if self.layer2 else {1: self.layer1}

    @property
    def models(self) -> list[ModelSettings]:
        return [*self.layer1.values(), *self.layer2.values()]

    @property
    def parts(self) -> list[str]:
        return [f"{kind}/{name}" for kind in _KINDS for name in getattr(self, kind)]

    @property
    def plugins(self) -> list[str]:
        """The user's code that it runs."""
        return [model.estimator for model in self.models if isinstance(model, Estimator)]

    @property
    def own_families(self) -> list[str]:
        """The inputs that the user's own code or columns give."""
        return []

    def reading_settings(self) -> dict[str, Any]:
        """For the step that reads the user's files."""
        return {}

    def fold_settings(self) -> dict[str, Any]:
        return {"folds": self.folds}

    def families_of(self, model: ModelSettings) -> dict[str, Family]:
        """The model's inputs with each group spelt out, in the task's order."""
        inputs = model.all_inputs
        return {
            name: family
            for name, family in self._families.items()
            if name in inputs or (name in self.features and not set(family.groups).isdisjoint(inputs))
        }

    def reads(self, model: ModelSettings) -> set[str]:
        """Which of text, graph and labels."""
        return {family.reads for family in self.families_of(model).values()}

    def files_of(self, model: ModelSettings) -> set[str]:
        """The word vectors and pretrained models that it needs, or that its families do."""
        return {file for part in (model, *self.families_of(model).values()) for file in part.files}

    @property
    def edge_weighers(self) -> list[str]:
        """The layer 1 models that may weight the graph. Those that read it are far better at that."""
        blind = [name for name, model in self.layer1.items() if "labels" not in self.reads(model)]
        return [name for name in blind if "graph" in self.reads(self.layer1[name])] or blind

    @property
    def needs_weights(self) -> bool:
        return any(family.weighted for model in self.models for family in self.families_of(model).values())

    def keeping(self, parts: Collection[str]) -> Self:
        kept: dict[str, Any] = {"features": [name for name in self.features if f"features/{name}" in parts]}
        for layer in _LAYERS:
            kept[layer] = {name: model for name, model in getattr(self, layer).items() if f"{layer}/{name}" in parts}
        return self.model_copy(update=kept)

    def leaving_out(self, parts: Collection[str] | None = None) -> Self:
        """By default, the models that only stand in for others."""
        if parts is None:
            parts = [part for part, model in self._by_part().items() if model.stands_in_for]
        return self.keeping(set(self.parts) - set(parts))

    def limited_to(self, available: Collection[str]) -> Self:
        """Without the families and models that need a column, a file or a pretrained model that is not available."""

        def is_served(*needed: str) -> bool:
            return set(needed) <= {*available, WORD_VECTORS}

        limited = self.model_copy()
        chosen = {
            name: family.instead if family.instead and is_served(*family.instead.needs) else family
            for name, family in self._families.items()
        }
        limited._families = {name: family for name, family in chosen.items() if is_served(*family.needs, *family.files)}

        def can_be_fitted(model: ModelSettings) -> bool:
            lost = [family for name, family in self.families_of(model).items() if name not in limited._families]
            has_inputs = limited.reads(model) or LAYER_1 in model.inputs
            return bool(has_inputs) and is_served(*model.files) and all(family.form == "dense" for family in lost)

        return limited.leaving_out([part for part, model in self._by_part().items() if not can_be_fitted(model)])

    def _by_part(self) -> dict[str, ModelSettings]:
        return {f"{layer}/{name}": model for layer in _LAYERS for name, model in getattr(self, layer).items()}

    @field_validator(*_LAYERS, mode="before")
    @classmethod
    def _enabled_models(cls, given: Any) -> Any:
        return enabled_models(given)

    @model_validator(mode="after")
    def _fits_its_task(self, info: ValidationInfo) -> Self:
        task: Any = info.context
        self._families = task.families
        if strangers := [name for name in self.features if name not in task.families]:
            raise ValueError(f"features: {unknown('feature family', strangers[0], list(task.families))}")
        has_words = any(WORD_VECTORS in part.files for part in (*task.families.values(), *task.learners.values()))
        if not has_words and ("vectors" in self.model_fields_set or self.pretrained.words):
            raise ValueError(f"nothing in {task.name} reads word vectors, so drop `vectors` and `pretrained.words`")
        for layer, models in self.layers.items():
            for name, model in models.items():
                if problem := self._problem_with(model, layer):
                    raise ValueError(f"layer{layer}.{name}: {problem}")
                if model.stands_in_for not in (None, *models.keys() - {name}):
                    raise ValueError(f"layer{layer}.{name}: {unknown('model', str(model.stands_in_for), list(models))}")
        return self

    def _problem_with(self, model: ModelSettings, layer: int) -> str | None:
        groups = [name for name in GROUPS if any(name in family.groups for family in self._families.values())]
        known = [*groups, LAYER_1, *self._families, *self.own_families]
        if strangers := [name for name in model.all_inputs if name not in known]:
            return unknown("input", strangers[0], known)
        families = self.families_of(model)
        if layer == 1 and (LAYER_1 in model.inputs or any(family.weighted for family in families.values())):
            return "layer 1's predictions and the weighted graph are for layer 2 only"
        if not self.reads(model) and LAYER_1 not in model.inputs:
            return "its inputs cover none of the families in `features`"
        if model.gate and all(family.form == "texts" for family in families.values()):
            return "its gate's inputs cover none of the families in `features`"
        forms = {name: family.form for name, family in families.items()}
        return model.misfit(forms, self.folds, any(family.per_fold for family in families.values()))
