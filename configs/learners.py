"""Each learner's settings, where its code is, what it can read, and roughly what it costs."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from .networks import CrossEncoderSettings, DecomposableAttentionSettings, ESIMSettings, SiameseSettings
from .own import Plugin
from .strict import Strict

Share = Annotated[float, Field(gt=0, le=1)]


class Gate(Strict):
    """A small network in front of a costly model, which answers for the rows of which it is sure."""

    rows: PositiveInt
    """About this many of a fold's training rows, those most in doubt, pass on to the model."""
    inputs: list[str] = Field(default_factory=lambda: ["text", "bags"], min_length=1)


class ModelSettings(Strict):
    """The keys that every model has. A subclass's own keys go to its learner."""

    learner: str
    inputs: list[str] = Field(min_length=1)
    folds: int | None = Field(default=None, ge=2)
    seed: int = 0
    worth: PositiveFloat | None = None
    stands_in_for: str | None = None
    gate: Gate | None = None

    code: ClassVar[str]
    forms: ClassVar[tuple[str, ...]] = ("dense",)
    files: ClassVar[tuple[str, ...]] = ()
    storable: ClassVar[bool] = False
    usual_worth: ClassVar[float] = 1
    """About how many thousandths of log loss the first such model saves. A time limit chooses by it."""

    def learner_settings(self) -> dict[str, Any]:
        own = self.model_dump(exclude=set(ModelSettings.model_fields))
        if self.gate is None:
            return own
        return own | {"gate": {"rows": self.gate.rows, "settings": GATE_MODEL.learner_settings()}}

    @property
    def all_inputs(self) -> list[str]:
        """With those of its gate."""
        return [*self.inputs, *(self.gate.inputs if self.gate else ())]

    def misfit(self, forms: dict[str, str], folds: int, reads_per_fold: bool) -> str | None:
        """What keeps it from reading families of these forms, in a run with this many folds."""
        readable = {*self.forms, *(GATE_MODEL.forms if self.gate else ())}
        if unfit := [name for name, form in forms.items() if form not in readable]:
            return f"{self.learner} cannot read '{unfit[0]}'"
        if "texts" in self.forms and "sequences" not in forms:
            return f"{self.learner} needs 'sequences' among its inputs"
        if self.folds and folds % self.folds:
            return f"it can merge the run's {folds} folds only into a divisor of {folds}"
        if reads_per_fold and self.folds not in (None, folds):
            return "label features and the weighted graph are built for each fold, so it cannot merge folds"
        return None

    def seconds(self, fit_rows: float, predict_rows: float, columns: int, bags: float) -> float:
        """For one fold on one core. They order the steps and project the time.

        `bags` is the size of a row's sparse bags, as a multiple of a short pair's.
        """
        to_fit, to_predict = (part + 0.015 * columns for part in self.microseconds(columns, bags))
        return 0.1 + (fit_rows * to_fit + predict_rows * to_predict) / 1e6

    def microseconds(self, columns: int, bags: float) -> tuple[float, float]:
        """To fit on a row and to predict one, apart from reading it."""
        return 1 + 0.04 * columns + 25 * bags, 0.5 + 2 * bags


class LightGBM(ModelSettings):
    code = "models.lightgbm_trees:LightGBM"
    storable, usual_worth = True, 4

    rounds: PositiveInt = 300
    learning_rate: Share = 0.1
    leaves: int = Field(default=63, ge=2)
    min_leaf_rows: PositiveInt = 100
    column_share: Share = 0.3
    row_share: Share = 1
    l2: NonNegativeFloat = 10

    def microseconds(self, columns: int, bags: float) -> tuple[float, float]:
        return 0.04 * columns + self.rounds * (0.04 + columns * self.column_share * 0.0033), self.rounds * 0.04


class XGBoost(ModelSettings):
    code = "models.xgboost_trees:XGBoost"
    storable = True

    rounds: PositiveInt = 200
    learning_rate: Share = 0.1
    depth: PositiveInt = 6
    min_child_weight: NonNegativeFloat = 10
    column_share: Share = 0.3
    row_share: Share = 1
    l2: NonNegativeFloat = 10

    def microseconds(self, columns: int, bags: float) -> tuple[float, float]:
        return 0.04 * columns + self.rounds * (0.07 + columns * 0.0008), self.rounds * 0.015


class ExtraTrees(ModelSettings):
    code = "models.forests:ExtraTrees"

    trees: PositiveInt = 100
    min_leaf_rows: PositiveInt = 10
    column_share: Share = 0.2
    tree_rows: PositiveInt = 100_000

    def microseconds(self, columns: int, bags: float) -> tuple[float, float]:
        return self.trees * (0.1 + self.column_share * columns * 0.02), self.trees * 0.07


class RandomForest(ExtraTrees):
    code = "models.forests:RandomForest"

    column_share: Share = 0.08

    def microseconds(self, columns: int, bags: float) -> tuple[float, float]:
        return self.trees * (0.1 + self.column_share * columns * 0.08), self.trees * 0.07


class Logistic(ModelSettings):
    code = "models.linear:Logistic"
    storable = True
    forms = ("dense", "sparse")

    l2: PositiveFloat = 10


class SGD(Logistic):
    code = "models.linear:SGD"

    l2: PositiveFloat = 1
    epochs: PositiveInt = 5
    learning_rate: PositiveFloat = 0.5


class WeightedBags(Logistic):
    code = "models.weighted_bags:WeightedBags"

    l2: PositiveFloat = 0.4
    weighting: Literal["naive_bayes", "idf"] = "naive_bayes"


class NaiveBayes(ModelSettings):
    code = "models.naive_bayes:NaiveBayes"
    forms = ("dense", "sparse")

    smoothing: PositiveFloat = 1


class NearestNeighbours(ModelSettings):
    code = "models.neighbours:NearestNeighbours"

    neighbours: PositiveInt = 100
    dimensions: PositiveInt = 5
    reference_rows: PositiveInt = 50_000

    def microseconds(self, columns: int, bags: float) -> tuple[float, float]:
        return 3, 10 + self.neighbours * self.dimensions * 0.08


class MLP(ModelSettings):
    code = "models.mlp:MLP"
    storable, usual_worth = True, 8
    forms = ("dense", "sparse")

    units: PositiveInt = 64
    cycles: PositiveInt = 3
    learning_rate: PositiveFloat = 0.003
    bag_rate: PositiveFloat = 0.4
    bag_rows: PositiveInt = 2

    def microseconds(self, columns: int, bags: float) -> tuple[float, float]:
        cycle = 1 + self.units * (columns * 0.0001 + 0.055 * bags)
        return 2 + self.cycles * cycle, 1 + self.cycles * cycle / 3


GATE_MODEL = MLP(learner="mlp", inputs=["text"], units=32, cycles=2, bag_rows=3)


class Estimator(ModelSettings):
    code = "models.estimator:Estimator"
    forms = ("dense", "sparse")

    estimator: Plugin
    parameters: dict[str, Any] = Field(default_factory=dict)
    scale: bool = True

    def microseconds(self, columns: int, bags: float) -> tuple[float, float]:
        return 0.5 * columns + 50 * bags, 10


class Predictions(ModelSettings):
    """A teammate's, from a file."""

    inputs: list[str] = Field(default_factory=list, max_length=0)
    file: str


class Network(ModelSettings):
    forms = ("dense", "texts")
    files = ("word_vectors",)
    storable, usual_worth = True, 3


class Siamese(Network, SiameseSettings):
    code = "models.networks.siamese:Siamese"


class DecomposableAttention(Network, DecomposableAttentionSettings):
    code = "models.networks.decomposable_attention:DecomposableAttention"


class ESIM(Network, ESIMSettings):
    code = "models.networks.esim:ESIM"


class CrossEncoder(Network, CrossEncoderSettings):
    code = "models.networks.cross_encoder:CrossEncoder"
    files = ("pretrained",)
    usual_worth = 25


LEARNERS: dict[str, type[ModelSettings]] = {
    "lightgbm": LightGBM,
    "xgboost": XGBoost,
    "extra_trees": ExtraTrees,
    "random_forest": RandomForest,
    "logistic": Logistic,
    "sgd": SGD,
    "weighted_bags": WeightedBags,
    "naive_bayes": NaiveBayes,
    "knn": NearestNeighbours,
    "mlp": MLP,
    "siamese": Siamese,
    "decomposable_attention": DecomposableAttention,
    "esim": ESIM,
    "cross_encoder": CrossEncoder,
    "estimator": Estimator,
    "predictions": Predictions,
}
