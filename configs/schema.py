"""A whole configuration, checked."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, NonNegativeFloat, PositiveInt, field_validator, model_validator

from ..features.catalog import FAMILIES, GROUPS, group_of
from .grids import expand
from .learners import LEARNERS, ModelSettings
from .strict import Strict, unknown

LAYER_1 = "layer1"


class Vectors(Strict):
    dimensions: PositiveInt = 300
    epochs: PositiveInt | None = None


class PretrainedWords(Strict):
    file: str
    format: Literal["text", "binary", "glove", "fasttext"] = "text"


class Pretrained(Strict):
    cross_encoder: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    sentences: str = "intfloat/e5-small-v2"
    words: PretrainedWords | None = None


class Topics(Strict):
    lsi: PositiveInt = 100
    lda: int = Field(default=50, ge=2)


class Layer3(Strict):
    lasso: NonNegativeFloat = 2
    ridge: NonNegativeFloat = 10


class Layer4(Strict):
    lasso_weight: float | None = Field(default=None, ge=0, le=1)


def _as_learner(given: Any) -> ModelSettings:
    if not isinstance(given, dict):
        raise ValueError("a model is a table of settings, such as [layer1.lightgbm]")
    if str(given["learner"]) not in LEARNERS:
        hint = "A model that is not named after its learner needs a `learner` key."
        raise ValueError(f"{unknown('learner', str(given['learner']), list(LEARNERS))} {hint}")
    return LEARNERS[given["learner"]].model_validate(given)


Models = dict[str, Annotated[ModelSettings, BeforeValidator(_as_learner)]]


class Config(Strict):
    seed: int = 0
    folds: int = Field(default=5, ge=2, le=20)
    features: list[str]
    vectors: Vectors = Field(default_factory=Vectors)
    topics: Topics = Field(default_factory=Topics)
    pretrained: Pretrained = Field(default_factory=Pretrained)
    layer1: Models = Field(min_length=1)
    layer2: Models = Field(min_length=1)
    layer3: Layer3 = Field(default_factory=Layer3)
    layer4: Layer4 = Field(default_factory=Layer4)

    def families_of(self, model: ModelSettings) -> list[str]:
        """The model's inputs with each group spelt out, in the catalog's order."""
        grouped = {name for name in self.features if group_of(name) in model.inputs}
        return [name for name in FAMILIES if name in grouped or name in model.inputs]

    def reads_labels(self, model: ModelSettings) -> bool:
        return any(FAMILIES[name].reads == "labels" for name in self.families_of(model))

    @property
    def models(self) -> list[ModelSettings]:
        return [*self.layer1.values(), *self.layer2.values()]

    @field_validator("features")
    @classmethod
    def _known_families(cls, names: list[str]) -> list[str]:
        for name in names:
            if name not in FAMILIES:
                raise ValueError(unknown("feature family", name, list(FAMILIES)))
        return names

    @field_validator("layer1", "layer2", mode="before")
    @classmethod
    def _enabled_models(cls, given: Any) -> Any:
        """A model's learner is by default the one that it is named after."""
        if not isinstance(given, dict):
            return given
        models = {}
        for name, table in given.items():
            if not re.fullmatch(r"[a-z0-9_]{1,80}", name):
                raise ValueError(f"a model's name has only a-z, 0-9 and _, unlike '{name}'")
            if table is not False:
                made = expand(name, {"learner": name} | table) if isinstance(table, dict) else {name: table}
                if twice := made.keys() & models.keys():
                    raise ValueError(f"two models are named '{twice.pop()}'")
                models |= made
        return models

    @model_validator(mode="after")
    def _inputs_fit_their_models(self) -> Self:
        for layer, models in enumerate((self.layer1, self.layer2), start=1):
            for name, model in models.items():
                if problem := self._problem_with(model, layer):
                    raise ValueError(f"layer{layer}.{name}: {problem}")
        weighted = any(FAMILIES[name].weighted for model in self.models for name in self.families_of(model))
        if weighted and all(map(self.reads_labels, self.layer1.values())):
            raise ValueError("the weighted graph needs a layer 1 model that reads no label features")
        return self

    def _problem_with(self, model: ModelSettings, layer: int) -> str | None:
        known = [*GROUPS, LAYER_1, *FAMILIES]
        if strangers := [name for name in model.inputs if name not in known]:
            return unknown("input", strangers[0], known)
        families = {name: FAMILIES[name] for name in self.families_of(model)}
        if layer == 1 and (LAYER_1 in model.inputs or any(family.weighted for family in families.values())):
            return "layer 1's predictions and the weighted graph are for layer 2 only"
        if not families and LAYER_1 not in model.inputs:
            return "its inputs cover none of the families in `features`"
        if unfit := [name for name, family in families.items() if family.form not in model.forms]:
            return f"{model.learner} cannot read '{unfit[0]}'"
        if "texts" in model.forms and "sequences" not in families:
            return f"{model.learner} needs 'sequences' among its inputs"
        if model.folds and self.folds % model.folds:
            return f"it can merge the run's {self.folds} folds only into a divisor of {self.folds}"
        if any(family.per_fold for family in families.values()) and model.folds not in (None, self.folds):
            return "label features and the weighted graph are built for each fold, so it cannot merge folds"
        return None
