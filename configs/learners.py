"""Each learner's settings, where its code is, what it can read, and roughly what it costs."""

from typing import Annotated, Any, ClassVar

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from .networks import CrossEncoderSettings, DecomposableAttentionSettings, ESIMSettings, SiameseSettings
from .strict import Strict

Share = Annotated[float, Field(gt=0, le=1)]


class ModelSettings(Strict):
    """The keys that every model has. A subclass's own keys go to its learner."""

    learner: str
    inputs: list[str] = Field(min_length=1)
    folds: int | None = Field(default=None, ge=2)
    seed: int = 0

    code: ClassVar[str]
    forms: ClassVar[tuple[str, ...]] = ("dense",)
    files: ClassVar[tuple[str, ...]] = ()

    def learner_settings(self) -> dict[str, Any]:
        return self.model_dump(exclude=set(ModelSettings.model_fields))

    def microseconds(self) -> tuple[float, float]:
        """To fit on a row, and to predict one. They only order the steps and project the time."""
        return 15, 2


class LightGBM(ModelSettings):
    code = "models.lightgbm_trees:LightGBM"

    rounds: PositiveInt = 300
    learning_rate: Share = 0.1
    leaves: int = Field(default=63, ge=2)
    min_leaf_rows: PositiveInt = 100
    column_share: Share = 0.3
    row_share: Share = 1
    l2: NonNegativeFloat = 10

    def microseconds(self) -> tuple[float, float]:
        return 10 + self.rounds * self.column_share * 0.6, self.rounds * 0.04


class XGBoost(ModelSettings):
    code = "models.xgboost_trees:XGBoost"

    rounds: PositiveInt = 200
    learning_rate: Share = 0.1
    depth: PositiveInt = 6
    min_child_weight: NonNegativeFloat = 10
    column_share: Share = 0.3
    row_share: Share = 1
    l2: NonNegativeFloat = 10

    def microseconds(self) -> tuple[float, float]:
        return 10 + self.rounds * 0.2, self.rounds * 0.015


class ExtraTrees(ModelSettings):
    code = "models.forests:ExtraTrees"

    trees: PositiveInt = 100
    min_leaf_rows: PositiveInt = 10
    column_share: Share = 0.2
    tree_rows: PositiveInt = 100_000

    def microseconds(self) -> tuple[float, float]:
        return self.trees * self.column_share * 2, self.trees * 0.1


class RandomForest(ExtraTrees):
    code = "models.forests:RandomForest"

    column_share: Share = 0.08

    def microseconds(self) -> tuple[float, float]:
        return self.trees * self.column_share * 20, self.trees * 0.1


class Logistic(ModelSettings):
    code = "models.linear:Logistic"
    forms = ("dense", "sparse")

    l2: PositiveFloat = 10


class SGD(Logistic):
    code = "models.linear:SGD"

    l2: PositiveFloat = 1
    epochs: PositiveInt = 5
    learning_rate: PositiveFloat = 0.5


class NaiveBayes(ModelSettings):
    code = "models.naive_bayes:NaiveBayes"
    forms = ("dense", "sparse")

    smoothing: PositiveFloat = 1


class NearestNeighbours(ModelSettings):
    code = "models.neighbours:NearestNeighbours"

    neighbours: PositiveInt = 100
    dimensions: PositiveInt = 5
    reference_rows: PositiveInt = 50_000

    def microseconds(self) -> tuple[float, float]:
        return 3, 10 + self.neighbours * self.dimensions * 0.08


class MLP(ModelSettings):
    code = "models.mlp:MLP"
    forms = ("dense", "sparse")

    units: PositiveInt = 64
    cycles: PositiveInt = 3
    learning_rate: PositiveFloat = 0.003
    bag_rate: PositiveFloat = 0.4

    def microseconds(self) -> tuple[float, float]:
        return 5 + self.cycles * self.units * 0.07, 3 + self.cycles


class Network(ModelSettings):
    forms = ("dense", "texts")
    files = ("word_vectors",)


class Siamese(Network, SiameseSettings):
    code = "models.networks.siamese:Siamese"


class DecomposableAttention(Network, DecomposableAttentionSettings):
    code = "models.networks.decomposable_attention:DecomposableAttention"


class ESIM(Network, ESIMSettings):
    code = "models.networks.esim:ESIM"


class CrossEncoder(Network, CrossEncoderSettings):
    code = "models.networks.cross_encoder:CrossEncoder"
    files = ("pretrained",)


LEARNERS: dict[str, type[ModelSettings]] = {
    "lightgbm": LightGBM,
    "xgboost": XGBoost,
    "extra_trees": ExtraTrees,
    "random_forest": RandomForest,
    "logistic": Logistic,
    "sgd": SGD,
    "naive_bayes": NaiveBayes,
    "knn": NearestNeighbours,
    "mlp": MLP,
    "siamese": Siamese,
    "decomposable_attention": DecomposableAttention,
    "esim": ESIM,
    "cross_encoder": CrossEncoder,
}
