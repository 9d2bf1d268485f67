"""The answer ranker's configuration."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, PositiveFloat, field_validator, model_validator

from ...configs import learners
from ...configs.loading import load_settings, presets_in
from ...configs.models import as_learner, enabled_models
from ...configs.pretrained import PretrainedModels
from ...configs.strict import MOST_FOLDS, Strict, unknown
from .catalog import FAMILIES

PRESETS = presets_in(Path(__file__).parent)
FEATURES = "features"


class LambdaMART(learners.LightGBM):
    code = "models.ranking:LambdaMART"


class Pairwise(learners.Logistic):
    code = "models.ranking:Pairwise"


class CrossEncoder(learners.CrossEncoder):
    swap: bool = False


LEARNERS: dict[str, type[learners.ModelSettings]] = {
    "lightgbm": learners.LightGBM,
    "xgboost": learners.XGBoost,
    "mlp": learners.MLP,
    "lambdamart": LambdaMART,
    "pairwise": Pairwise,
    "cross_encoder": CrossEncoder,
}
BLEND = "blend"
CODE = {name: settings.code for name, settings in LEARNERS.items()} | {BLEND: "models.ranking:RankBlend"}


class Config(Strict):
    seed: int = 0
    folds: int = Field(default=5, ge=3, le=MOST_FOLDS)
    features: list[str]
    pretrained: PretrainedModels = Field(default_factory=PretrainedModels)
    layer1: dict[str, Annotated[learners.ModelSettings, BeforeValidator(lambda given: as_learner(given, LEARNERS))]] = (
        Field(min_length=1)
    )
    blend_penalty: PositiveFloat = 2

    def families_of(self, model: learners.ModelSettings) -> list[str]:
        grouped = [name for name in self.features if FEATURES in model.inputs and FAMILIES[name].form == "dense"]
        return [name for name in FAMILIES if name in grouped or name in model.inputs]

    @field_validator("layer1", mode="before")
    @classmethod
    def _enabled_models(cls, given: Any) -> Any:
        return enabled_models(given)

    @model_validator(mode="after")
    def _inputs_fit_their_models(self) -> Self:
        named = [*self.features, *(name for model in self.layer1.values() for name in model.inputs if name != FEATURES)]
        if strangers := [name for name in named if name not in FAMILIES]:
            raise ValueError(unknown("feature family", strangers[0], list(FAMILIES)))
        for name, model in self.layer1.items():
            families = {family: FAMILIES[family] for family in self.families_of(model)}
            forms = {family: found.form for family, found in families.items()}
            if problem := model.misfit(forms, self.folds, any(found.reads_labels for found in families.values())):
                raise ValueError(f"layer1.{name}: {problem}")
        return self


def load_config(source: str | Path) -> Config:
    return load_settings(source, Config, PRESETS)
