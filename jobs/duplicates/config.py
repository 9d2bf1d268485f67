"""The settings that a run on pairs has, beyond those of every task."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, NonNegativeFloat, PositiveInt, model_validator

from ...configs.learners import LEARNERS, ModelSettings, Predictions
from ...configs.models import as_learner
from ...configs.own import OWN_COLUMNS, Own
from ...configs.strict import Strict, unknown
from ...configs.word_vectors import Pretrained
from ...features.family import GROUPS
from ...stacking.config import LAYER_1, Config, Models


class PairPretrained(Pretrained):
    search: str | None = None


class Topics(Strict):
    lsi: PositiveInt = 100
    lda: int = Field(default=50, ge=2)


class Layer3(Strict):
    lasso: NonNegativeFloat = 2
    ridge: NonNegativeFloat = 10


class Layer4(Strict):
    lasso_weight: float | None = Field(default=None, ge=0, le=1)


def _as_text_only(given: Any) -> ModelSettings:
    usual = {"learner": "mlp", "inputs": [LAYER_1, "text", "bags"]}
    if isinstance(given, dict) and given.get("learner", "mlp") == "mlp":
        # It is stored, and the rarest bag columns would be most of its size.
        usual |= {"units": 32, "bag_rows": 3}
    return as_learner(usual | given if isinstance(given, dict) else given, LEARNERS)


class PairConfig(Config):
    topics: Topics = Field(default_factory=Topics)
    pretrained: PairPretrained = Field(default_factory=PairPretrained)  # pyright: ignore[reportIncompatibleVariableOverride]
    layer2: Models = Field(min_length=1)  # pyright: ignore[reportGeneralTypeIssues]
    layer3: Layer3 = Field(default_factory=Layer3)
    layer4: Layer4 = Field(default_factory=Layer4)
    text_only: Annotated[ModelSettings, BeforeValidator(_as_text_only)] = Field(
        default_factory=lambda: _as_text_only({})
    )
    hide_drift: bool = True
    stored: list[str] | None = None
    own: Own = Field(default_factory=Own)

    @property
    def models(self) -> list[ModelSettings]:
        return [*super().models, self.text_only]

    @property
    def plugins(self) -> list[str]:
        return [*self.own.features.values(), *super().plugins]

    @property
    def own_families(self) -> list[str]:
        return [*self.own.features, OWN_COLUMNS] if self.own.columns else list(self.own.features)

    def reading_settings(self) -> dict[str, Any]:
        return {"numbers": self.own.columns, "units": self.own.folds or self.own.groups}

    def fold_settings(self) -> dict[str, Any]:
        return {"folds": None} if self.own.folds else {"folds": self.folds, "by_group": bool(self.own.groups)}

    def own_families_of(self, model: ModelSettings) -> list[str]:
        """They join the group `text`, but a stored model cannot compute them."""
        grouped = model is not self.text_only and not {"text", "features"}.isdisjoint(model.inputs)
        return [name for name in self.own_families if grouped or name in model.inputs]

    def reads(self, model: ModelSettings) -> set[str]:
        """The user's own parts count as `own`. A teammate's model may have read anything."""
        if isinstance(model, Predictions):
            return {"text", "graph", "labels"}
        return super().reads(model) | ({"own"} if self.own_families_of(model) else set())

    @property
    def text_only_layer1(self) -> list[str]:
        """The layer 1 models that are stored, for the text-only model to read."""
        able = [name for name, model in self.layer1.items() if model.storable and self.reads(model) == {"text"}]
        wanted = [name for name in able if self.stored is None or name in self.stored]
        return wanted if LAYER_1 in self.text_only.inputs else []

    def without_own_data(self) -> Self:
        """For the audit's subsample, which has none of the user's columns or predictions, nor the real test rows."""
        teammates = [part for part, model in self._by_part().items() if isinstance(model, Predictions)]
        bare = self.model_copy(update={"own": Own(features=self.own.features), "hide_drift": False})
        return bare.leaving_out(teammates)

    def without_graph(self) -> Self:
        """For mined negatives, which a graph of the pairs would give away."""
        bare = self.model_copy()
        bare._families = {name: family for name, family in self.families.items() if family.reads == "text"}
        return bare

    def with_folds(self, count: int) -> Self:
        """For the user's own folds. A model that merges folds gets the next number that divides them."""

        def merged(model: ModelSettings) -> ModelSettings:
            merges = model.folds and model.folds < self.folds
            divisors = [number for number in range(model.folds or 2, count) if merges and count % number == 0]
            return model.model_copy(update={"folds": next(iter(divisors), None)})

        if count == self.folds:
            return self
        changes: dict[str, Any] = {"folds": count, "text_only": merged(self.text_only)}
        for layer, models in self.layers.items():
            changes[f"layer{layer}"] = {name: merged(model) for name, model in models.items()}
        return self.model_copy(update=changes)

    @model_validator(mode="after")
    def _own_parts_fit(self) -> Self:
        if taken := self.own.features.keys() & {*self.families, *GROUPS, LAYER_1, OWN_COLUMNS}:
            raise ValueError(f"own.features: the name '{taken.pop()}' is taken")
        if strangers := set(self.stored or ()) - self.layer1.keys():
            raise ValueError(f"stored: {unknown('layer 1 model', strangers.pop(), list(self.layer1))}")
        if problem := self._problem_with(self.text_only, 2):
            raise ValueError(f"text_only: {problem}")
        if self.reads(self.text_only) != {"text"} or not self.text_only.storable:
            raise ValueError("text_only: needs a learner that can be stored, and text families alone beside layer1")
        return self
